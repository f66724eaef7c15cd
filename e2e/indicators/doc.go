// Package indicators tests, in whole runs, what is published and what the drafts catch.
package indicators
