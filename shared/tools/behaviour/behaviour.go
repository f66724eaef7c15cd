// Package behaviour holds the tools that read sandbox reports and captures.
package behaviour

import "tribunal/shared/tools"

// Tools lists this family's tools.
func Tools() []tools.Tool {
	return []tools.Tool{
		processesTool(), networkTool(), signaturesTool(), droppedTool(), channelsTool(), sectionsTool(),
		pcapTool(), sigmaTool(), sigmaCommandsTool(), linksTool(), callsTool(), eventsTool(), conversationsTool(),
	}
}
