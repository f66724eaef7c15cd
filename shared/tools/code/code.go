// Package code holds the tools that read machine code.
package code

import "tribunal/shared/tools"

// Tools lists this family's tools.
func Tools() []tools.Tool {
	return []tools.Tool{
		apiCapability(), functionIndex(), resolveAPIHashes(), decodeStringBlobs(), findCryptoConstants(), antiAnalysisScan(), extractConfig(),
		readFunction(), xrefs(), callPath(), decodeBytes(), runDecoder(),
	}
}
