// Package document holds the tools that read documents, mail, shortcuts and scripts.
package document

import "tribunal/shared/tools"

// Tools lists this family's tools.
func Tools() []tools.Tool {
	return readingOnce([]tools.Tool{officeTool(), rtfTool(), pdfTool(), shortcutTool(), discTool(), mailTool(), pageTool(), scriptTool()})
}
