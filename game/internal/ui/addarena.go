package ui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/ui/kit"
	"github.com/lanfall-game/lanfall/game/internal/ui/paint"
)

var errNoSuchPath = errors.New("there is no such folder or file; the list shows the last one that was found")

// addPage looks through the computer's folders for a map or a pack.
type addPage struct {
	folder string
	// typed is the path in the field, which is followed as soon as it names something.
	typed   string
	entries []folderEntry
	problem error
	list    kit.List
}

type folderEntry struct {
	label, path string
	isFolder    bool
}

func (a *app) openAddArena() {
	home, _ := os.UserHomeDir() // without one, the list begins in the working directory
	p := new(addPage)
	if p.enter(filepath.Join(home, "Downloads")); p.problem != nil {
		p.enter(home)
	}
	p.typed = p.folder
	a.Forget("add")
	a.push(p)
}

// enter lists a folder: the way up, the maps, and then the folders in it.
func (p *addPage) enter(folder string) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	p.folder = folder
	p.entries = nil
	p.list = kit.List{}
	if above := filepath.Dir(folder); above != folder {
		p.entries = append(p.entries, folderEntry{"Up one folder", above, true})
	}
	var files []os.DirEntry
	var folders []folderEntry
	files, p.problem = os.ReadDir(folder)
	for _, file := range files {
		path := filepath.Join(folder, file.Name())
		switch {
		case strings.HasPrefix(file.Name(), "."):
		case file.IsDir() || file.Type()&os.ModeSymlink != 0 && isFolder(path):
			folders = append(folders, folderEntry{file.Name() + string(filepath.Separator), path, true})
		case arena.IsMapFile(path):
			p.entries = append(p.entries, folderEntry{file.Name(), path, false})
		}
	}
	p.entries = append(p.entries, folders...)
	p.list.Selected = max(0, slices.IndexFunc(p.entries, func(e folderEntry) bool { return !e.isFolder }))
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// followTyped goes to the folder or the file in the field. Windows copies a path in quotes.
func (p *addPage) followTyped() {
	path := strings.Trim(p.typed, `" `)
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		p.enter(path)
	} else if err == nil {
		p.enter(filepath.Dir(path))
		p.list.Selected = max(0, slices.IndexFunc(p.entries, func(e folderEntry) bool { return e.label == filepath.Base(path) }))
	} else {
		p.problem = errNoSuchPath
	}
}

func (p *addPage) show(a *app) {
	const longestPath = 1024
	a.Page("add", "files")
	box := a.Panel("Add arena", 720, 480)
	footer := a.Footer(&box)
	before := p.typed
	if a.Edit(a.Row(&box), kit.Field{Label: "Folder", Limit: longestPath}, &p.typed); p.typed != before {
		p.followTyped()
	}
	note := "A .pk3 or .bsp of Quake 3 or OpenArena, or a .map. You can also drop one on this window."
	switch {
	case a.drops.adding != nil:
		note = "Checking and copying…"
	case p.problem != nil:
		note = sentence(p.problem)
	}
	a.Text(box.CutBottom(28), kit.Note.Elided(), note)
	chosen := a.Rows("files", box.Inset(0, 4), &p.list, len(p.entries), func(i int, row paint.Rect) {
		style := kit.Strong
		if p.entries[i].isFolder {
			style = kit.Text
		}
		a.Text(row, style.Elided(), p.entries[i].label)
	})
	if a.Button(footer.CutLeft(130), "Back") || a.Back() {
		a.pop()
		return
	}
	if len(p.entries) == 0 {
		return
	}
	entry, verb := p.entries[p.list.Selected], "Add"
	if entry.isFolder {
		verb = "Open"
	}
	switch chosen = a.Primary(footer.CutRight(160), verb) || chosen; {
	case chosen && entry.isFolder:
		p.enter(entry.path)
		p.typed = p.folder
	case chosen && a.drops.adding == nil:
		a.drops.add(entry.path)
	}
}
