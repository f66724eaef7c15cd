// Package limits runs the real program on bad input under a cap on memory and CPU time, as docs/limits.md says.
package limits
