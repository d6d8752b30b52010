package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// ParseJSON is json.Unmarshal for a file that people edit: its error names the line.
func ParseJSON(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset = mismatch.Offset
	} else {
		return err
	}
	// The offset is that of the byte after the one at fault.
	before := data[:min(max(offset-1, 0), int64(len(data)))]
	if text := bytes.TrimRight(before, " \t\r\n"); bytes.HasSuffix(text, []byte(",")) && bytes.IndexAny(data[len(before):], "}]") == 0 {
		return fmt.Errorf("line %d: remove the comma after the last entry", lineAfter(text))
	}
	return fmt.Errorf("line %d: %w", lineAfter(before), err)
}

func lineAfter(text []byte) int { return bytes.Count(text, []byte("\n")) + 1 }
