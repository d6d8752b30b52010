package ui

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/lanfall-game/lanfall/game/internal/client/replays"
)

// fetchPage gets the replay of a finished match from the player's folder or else from the host, and plays it.
type fetchPage struct {
	round uint64
	// looking finds the replay in the folder. saving stores one that has been fetched.
	looking *job[localReplay]
	asked   bool
	saving  *job[replays.Source]
}

type localReplay struct {
	replays.Source
	found, finished bool
}

// watchMatch plays the replay of the match with a round's ID.
func (a *app) watchMatch(round uint64) {
	folder := a.opts.Play.ReplayFolder()
	a.Forget("fetch")
	a.push(&fetchPage{round: round, looking: startJob(func() (local localReplay, _ error) {
		local.Source, local.found, local.finished = replays.Find(folder, round)
		return local, nil
	})})
}

func (p *fetchPage) show(a *app) {
	a.Page("fetch", "")
	doing, progress := "Looking for it", 0.0
	if p.asked {
		progress = a.match.Replays.Progress
		doing = fmt.Sprintf("Fetching it from the host: %.0f%%", 100*progress)
	}
	if a.showProgress("Replay", doing, progress) {
		a.pop()
		return
	}
	source, done, err := p.step(a)
	if !done {
		return
	}
	a.pop()
	if err != nil {
		a.complain("No replay", err)
	} else {
		a.watch(source)
	}
}

// step takes the next step, and reports whether that was the last.
func (p *fetchPage) step(a *app) (source replays.Source, done bool, err error) {
	local, looked := p.looking.success()
	switch m := a.match; {
	case !looked:
	case local.found && (local.finished || m == nil):
		return local.Source, true, nil
	case m == nil:
		return source, true, errors.New("the replay of that match is not in your folder: its host has it, unless it has been deleted to make room")
	case !p.asked:
		p.asked = true
		m.link.FetchReplay(p.round)
	case p.saving.finished():
		// A replay that cannot be saved is played from memory.
		if p.saving.err != nil {
			a.saver.warn(p.saving.err)
		}
		return p.saving.value, true, nil
	case p.saving != nil, m.Replays.Fetching:
	case m.Replays.Err != nil && local.found:
		return local.Source, true, nil
	case m.Replays.Err != nil:
		return source, true, fmt.Errorf("the replay cannot be fetched: %w", m.Replays.Err)
	case m.Replays.Fetched.Round != p.round:
		// That answered a request which the player cancelled.
		p.asked = false
	default:
		fetched, folder := m.Replays.Fetched, a.opts.Play.ReplayFolder()
		p.saving = startJob(func() (replays.Source, error) {
			source := replays.Bytes(fetched.Name, fetched.Data)
			if folder.Dir == "" {
				return source, nil
			}
			if _, err := folder.Add(fetched.Name, fetched.Data); err != nil && !errors.Is(err, fs.ErrExist) {
				return source, fmt.Errorf("the replay cannot be saved: %w", err)
			}
			return source, nil
		})
	}
	return source, false, nil
}

// maxDroppedReplay bounds a dropped replay, which is read into memory because the window is not told its path.
const maxDroppedReplay = 256 << 20

// droppedReplay returns the first of the dropped files that is a replay, if any is.
func droppedReplay(files fs.FS) (source replays.Source, found bool) {
	entries, _ := fs.ReadDir(files, ".") // adding them as arenas reports the error
	for _, entry := range entries {
		name, start := entry.Name(), make([]byte, 4)
		if file, err := files.Open(name); err == nil {
			_, _ = io.ReadFull(file, start) // a file too short for that goes by its name
			file.Close()
		}
		if entry.IsDir() || !replays.Is(name, start) {
			continue
		}
		return replays.Loaded(name, func() ([]byte, error) {
			file, err := files.Open(name)
			if err != nil {
				return nil, err
			}
			defer file.Close()
			data, err := io.ReadAll(io.LimitReader(file, maxDroppedReplay+1))
			if len(data) > maxDroppedReplay {
				return nil, fmt.Errorf("%s is past the limit of %d MiB for a dropped file: open it with lanfall replay FILE", name, maxDroppedReplay>>20)
			}
			return data, err
		}), true
	}
	return source, false
}
