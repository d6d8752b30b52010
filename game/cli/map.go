package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/arena"
	"github.com/lanfall-game/lanfall/game/internal/render"
	"github.com/lanfall-game/lanfall/net/wire"
)

// mapSummary is what `lanfall map` finds. The counts are those of a deathmatch.
type mapSummary struct {
	Name        string   `json:"name"`
	Game        string   `json:"game"`
	Brushes     int      `json:"brushes"`
	Patches     int      `json:"patches"`
	Movers      int      `json:"movers"`
	Spawns      int      `json:"spawns"`
	Pickups     int      `json:"pickups"`
	Pads        int      `json:"pads"`
	Teleporters int      `json:"teleporters"`
	Modes       []string `json:"modes"`
	// Pictures counts the map maker's own textures.
	Pictures int `json:"pictures"`
	// Textures holds how each texture that is not a plain wall was read.
	Textures map[string]string `json:"textures"`
	Warnings []string          `json:"warnings"`
}

func summarise(a *arena.Arena) (s mapSummary, text string) {
	s = mapSummary{
		Name: a.Name, Game: a.Game.String(), Brushes: a.FileBrushes, Patches: a.Patches,
		Spawns: len(a.Spawns), Pickups: len(a.Pickups), Pads: len(a.Pads), Teleporters: len(a.Teleporters),
		Textures: map[string]string{}, Warnings: append([]string{}, a.Warnings...),
	}
	for i := range a.Movers {
		if a.Movers[i].Moves() {
			s.Movers++
		}
	}
	var notes []string
	for mode := range entities.AllModes {
		if err := a.Supports(mode); err != nil {
			notes = append(notes, "Not for "+mode.String()+": "+err.Error())
		} else {
			s.Modes = append(s.Modes, mode.String())
		}
	}
	if a.Game != arena.Quake1 {
		notes = append(notes, "Read by the rules of "+s.Game)
	}
	if s.Pictures = len(a.Pictures); s.Pictures > 0 {
		notes = append(notes, fmt.Sprintf("Textures of its own: %d", s.Pictures))
	}
	for _, r := range a.Readings {
		s.Textures[r.Texture] = strings.TrimPrefix(s.Textures[r.Texture]+", "+r.As, ", ")
		notes = append(notes, "Texture "+r.Texture+": "+r.As)
	}
	for _, warning := range a.Warnings {
		notes = append(notes, "Warning: "+warning)
	}
	lines := append([]string{
		fmt.Sprintf("%s: %d brushes, %d patches, %d movers, %d spawns, %d pickups, %d jump pads, %d teleporters",
			a.Name, s.Brushes, s.Patches, s.Movers, s.Spawns, s.Pickups, s.Pads, s.Teleporters),
		"Modes: " + strings.Join(s.Modes, ", "),
	}, notes...)
	const longestLine = 1000
	for i, line := range lines {
		lines[i] = wire.Clean(line, longestLine)
	}
	return s, strings.Join(lines, "\n")
}

func runMap(in *invocation) error {
	a, err := in.library().Open(in.argument)
	if err != nil {
		return err
	}
	in.out.print(summarise(a))
	if in.flags.png == "" {
		return nil
	}
	return in.writePreview(a)
}

func (in *invocation) writePreview(a *arena.Arena) error {
	size := image.Pt(1280, 720)
	override(&in.flags, "size", &size, in.flags.size)
	picture, err := render.Preview(in.ctx, a, size.X, size.Y)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(in.flags.png, file.Bytes(), 0o666)
}
