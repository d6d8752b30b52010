package ui

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// takeDrop starts adding the files dropped on the window to the player's arenas.
func (a *app) takeDrop(files fs.FS) {
	if a.opts.Problem != nil {
		return
	}
	if source, found := droppedReplay(files); found {
		a.watch(source)
		return
	}
	library := a.opts.Play.Library
	a.dropped = startJob(func() (last *arena.Arena, err error) {
		entries, err := fs.ReadDir(files, ".")
		for _, entry := range entries {
			added, failure := addArena(library, files, entry)
			err = errors.Join(err, failure)
			if failure == nil {
				last = added
			}
		}
		return last, err
	})
}

func addArena(library arena.Library, files fs.FS, entry fs.DirEntry) (*arena.Arena, error) {
	if entry.IsDir() {
		return nil, fmt.Errorf("the folder %s is not an arena: drop the .map file itself", entry.Name())
	}
	f, err := files.Open(entry.Name())
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// One byte too many is enough for the parser to refuse the file by its size.
	source, err := io.ReadAll(io.LimitReader(f, mapfile.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return library.Add(entry.Name(), source)
}

// followDrop leads from an added arena to the screen where it can be played.
func (a *app) followDrop() {
	if !a.dropped.finished() {
		return
	}
	added, err := a.dropped.value, a.dropped.err
	a.dropped = nil
	picking, isPicking := a.top().(interface{ pick(*app, string) })
	switch {
	case added == nil:
	case isPicking:
		picking.pick(a, added.Name)
	case a.match == nil:
		a.openSetup(true).pick(a, added.Name)
	case a.match.Hosted != nil:
		a.openChange().pick(a, added.Name)
	default:
		a.push(noticePage{title: "Arena added", text: added.Name + " is now among your arenas, for when you host."})
	}
	if err != nil {
		a.complain("Cannot add that arena", err)
	}
}
