package main

import (
	"os"

	"github.com/lanfall-game/lanfall/game/internal/web/notices"
)

// licences gathers the notices of a platform's executable, and of the game for browsers in it.
func (r *release) licences(p platform) ([]byte, error) {
	goRoot, err := r.goTool(p, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	const format = "{{with .Module}}{{if not .Main}}" + notices.ListFormat + "{{end}}{{end}}"
	native, err := r.goTool(p, "list", "-deps", "-f", format, ".")
	if err != nil {
		return nil, err
	}
	browser, err := r.goTool(platform{"js", "wasm"}, "list", "-deps", "-f", format, "./game/internal/web/browser")
	if err != nil {
		return nil, err
	}
	return notices.Gather(os.DirFS(r.root), goRoot, native+"\n"+browser)
}
