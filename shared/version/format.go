package version

import (
	"encoding/json"
	"errors"
	"fmt"
)

// ErrLater is wrapped by the refusal of something that a later release stored.
var ErrLater = errors.New("upgrade Tribunal to read it")

// CheckFormat refuses something that was stored in a later format than the known one.
func CheckFormat(what string, stored, known int) error {
	if stored > known {
		return fmt.Errorf("%s has format %d, from a later version of Tribunal, and this one reads format %d; %w", what, stored, known, ErrLater)
	}
	return nil
}

// Decode reads JSON whose field "version" is at most the known one. A later format is refused as such,
// even if it no longer fits the value's type.
func Decode[T any](what string, raw []byte, known int) (T, error) {
	var value T
	var format struct {
		Version int `json:"version"`
	}
	if json.Unmarshal(raw, &format) == nil {
		if err := CheckFormat(what, format.Version, known); err != nil {
			return value, err
		}
	}
	if err := json.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("reading %s: %w", what, err)
	}
	return value, nil
}
