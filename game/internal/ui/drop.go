package ui

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// A dropTarget takes the files that are dropped on the window, or chosen under "Add arena".
type dropTarget struct {
	*app
	adding *job[added]
}

// added is what came of adding some files.
type added struct {
	arenas []string
	files  int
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
	entries, _ := fs.ReadDir(files, ".") // the list is in memory
	var paths []string
	for _, entry := range entries {
		if onDisk, ok := entry.(ebiten.AbsPather); ok {
			paths = append(paths, onDisk.AbsPath())
		}
	}
	d.add(paths...)
}

func (d *dropTarget) add(paths ...string) {
	library := d.opts.Play.Library
	d.adding = startJob(func() (all added, err error) {
		for _, path := range paths {
			names, failure := library.Add(path)
			if failure != nil {
				err = errors.Join(err, withoutFolder(failure, filepath.Dir(path)))
				continue
			}
			all.arenas = append(all.arenas, names...)
			all.files++
		}
		return all, err
	})
}

// follow leads from an added arena to the screen where it can be played.
func (d *dropTarget) follow() {
	if !d.adding.finished() {
		return
	}
	all, err := d.adding.value, d.adding.err
	d.adding = nil
	if _, choosing := d.top().(*addPage); choosing && all.files > 0 {
		d.pop()
	}
	picking, isPicking := d.top().(interface {
		pick(*app, string)
		reload(*app)
	})
	switch {
	case all.files == 0:
	case len(all.arenas) == 0:
		if isPicking {
			picking.reload(d.app)
		}
		d.push(noticePage{title: "Textures added", text: "That pack holds no arena. Your arenas now use its textures."})
	case isPicking:
		picking.pick(d.app, all.arenas[0])
	case d.match == nil:
		d.openSetup(true).pick(d.app, all.arenas[0])
	case d.match.Hosted != nil:
		d.openChange().pick(d.app, all.arenas[0])
	case len(all.arenas) == 1:
		d.push(noticePage{title: "Arena added", text: all.arenas[0] + " is now among your arenas, for when you host."})
	}
	if len(all.arenas) > 1 {
		const mostNamed = 8
		text := strings.Join(all.arenas[:min(len(all.arenas), mostNamed)], ", ")
		if len(all.arenas) > mostNamed {
			text += fmt.Sprintf(" and %d more", len(all.arenas)-mostNamed)
		}
		d.push(noticePage{title: count(len(all.arenas), "arena") + " added", text: text})
	}
	if err != nil {
		d.complain("Cannot add that arena", err)
	}
}

// withoutFolder shortens an error that begins with the path of a file in a folder.
func withoutFolder(err error, folder string) error {
	return errors.New(strings.TrimPrefix(err.Error(), folder+string(filepath.Separator)))
}
