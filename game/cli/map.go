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
	"github.com/lanfall-game/lanfall/game/internal/proto"
	"github.com/lanfall-game/lanfall/game/internal/render"
)

func runMap(in *invocation) error {
	a, err := in.library().Open(in.argument)
	if err != nil {
		return err
	}
	summary := struct {
		Name        string   `json:"name"`
		Brushes     int      `json:"brushes"`
		Spawns      int      `json:"spawns"`
		Pickups     int      `json:"pickups"`
		Pads        int      `json:"pads"`
		Teleporters int      `json:"teleporters"`
		Modes       []string `json:"modes"`
		Warnings    []string `json:"warnings"`
	}{a.Name, a.FileBrushes, len(a.Spawns), len(a.Pickups), len(a.Pads), len(a.Teleporters), nil, append([]string{}, a.Warnings...)}
	const longestLine = 1000
	notes := ""
	for mode := range entities.Mode(entities.Modes) {
		if err := a.Supports(mode); err != nil {
			notes += "\nNot for " + mode.String() + ": " + proto.Clean(err.Error(), longestLine)
		} else {
			summary.Modes = append(summary.Modes, mode.String())
		}
	}
	for _, warning := range a.Warnings {
		notes += "\nWarning: " + proto.Clean(warning, longestLine)
	}
	in.out.print(summary, fmt.Sprintf("%s: %d brushes, %d spawns, %d pickups, %d jump pads, %d teleporters\nModes: %s%s",
		proto.Clean(a.Name, longestLine), summary.Brushes, summary.Spawns, summary.Pickups, summary.Pads, summary.Teleporters,
		strings.Join(summary.Modes, ", "), notes))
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
