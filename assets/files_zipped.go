//go:build zipped

package assets

import (
	"archive/zip"
	_ "embed"
	"io/fs"
	"strings"
)

// zipped is the folder arenas in an eighth of its size. The file is not in the
// repository: the command that builds releases adds it with an overlay.
//
//go:embed arenas.zip
var zipped string

func files() (fs.FS, error) { return zip.NewReader(strings.NewReader(zipped), int64(len(zipped))) }
