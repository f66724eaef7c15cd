package version

import (
	"errors"
	"fmt"

	quickjson "github.com/go-json-experiment/json/v1"
	"github.com/tidwall/gjson"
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
	if format := gjson.GetBytes(raw, "version"); format.Type == gjson.Number {
		if err := CheckFormat(what, int(format.Int()), known); err != nil {
			return value, err
		}
	}
	if err := quickjson.Unmarshal(raw, &value); err != nil {
		return value, fmt.Errorf("reading %s: %w", what, err)
	}
	return value, nil
}
