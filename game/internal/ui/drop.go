package ui

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/arena/mapfile"
)

// A dropTarget takes the files that are dropped on the window.
type dropTarget struct {
	*app
	adding *job[*arena.Arena]
}

// take starts adding the files dropped on the window to the player's arenas.
func (d *dropTarget) take(files fs.FS) {
	if d.opts.Problem != nil {
		return
	}
	if source, found := droppedReplay(files); found {
		d.watch(source)
		return
	}
	library := d.opts.Play.Library
	d.adding = startJob(func() (last *arena.Arena, err error) {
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

// follow leads from an added arena to the screen where it can be played.
func (d *dropTarget) follow() {
	if !d.adding.finished() {
		return
	}
	added, err := d.adding.value, d.adding.err
	d.adding = nil
	picking, isPicking := d.top().(interface{ pick(*app, string) })
	switch {
	case added == nil:
	case isPicking:
		picking.pick(d.app, added.Name)
	case d.match == nil:
		d.openSetup(true).pick(d.app, added.Name)
	case d.match.Hosted != nil:
		d.openChange().pick(d.app, added.Name)
	default:
		d.push(noticePage{title: "Arena added", text: added.Name + " is now among your arenas, for when you host."})
	}
	if err != nil {
		d.complain("Cannot add that arena", err)
	}
}
