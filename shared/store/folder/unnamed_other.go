//go:build !linux

package folder

import (
	"errors"
	"io"
)

func writeUnnamed(string, string, io.Reader) error { return errors.ErrUnsupported }
