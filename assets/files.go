//go:build !zipped

package assets

import (
	"embed"
	"io/fs"
)

//go:embed arenas/*.map
var embedded embed.FS

func files() (fs.FS, error) { return fs.Sub(embedded, "arenas") }
