package settings

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadText reads a file of at most limit bytes as UTF-8. It also takes one that
// an editor has saved with a byte order mark, or as UTF-16.
func ReadText(path string, limit int) ([]byte, error) {
	data, err := readUpTo(path, limit+1)
	if err == nil && len(data) > limit {
		return nil, fmt.Errorf("it is larger than the limit of %d KiB", limit>>10)
	}
	return data, err
}

func readUpTo(path string, size int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(transform.NewReader(f, unicode.BOMOverride(transform.Nop)), int64(size)))
}
