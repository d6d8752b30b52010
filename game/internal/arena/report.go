package arena

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxAlike is how many warnings of one kind are spelled out, so that no kind hides another.
	maxAlike = 5
	// maxLines is how many lines one warning names, and maxIgnored how many classes.
	maxLines   = 3
	maxIgnored = 40
)

// A loss is a kind of thing that players miss in an arena.
type loss int

// The losses, the worst first.
const (
	lostTeleporters loss = iota
	lostPads
	lostPictures
	lostItems
	lostSpawns
	lostDoors
	lostMotion
	lossCount
)

// lossWords tell a player of one loss, and of a number of them.
var lossWords = [lossCount][2]string{
	lostTeleporters: {"A teleporter leads nowhere", "%d teleporters lead nowhere"},
	lostPads:        {"A jump pad does not work", "%d jump pads do not work"},
	lostPictures:    {"A texture is missing: add the pack that has it", "%d textures are missing: add their packs"},
	lostItems:       {"An item is left out", "%d items are left out"},
	lostSpawns:      {"A spawn point is left out", "%d spawn points are left out"},
	lostDoors:       {"A swinging door is left out", "%d swinging doors are left out"},
	lostMotion:      {"A moving part stands still", "%d moving parts stand still"},
}

// report gathers what is wrong with a map that loads all the same.
type report struct {
	// compiled is set if the text was made from a compiled map, so that nobody has its lines.
	compiled bool
	kinds    []*warningKind
	// ignored counts things by their class, and lost by what they mean to a player.
	ignored map[string]int
	lost    [lossCount]int
}

// warningKind is the warnings that have one format.
type warningKind struct {
	format  string
	shown   []warning
	omitted int
}

type warning struct {
	text  string
	lines []int
}

func newReport(compiled bool) report { return report{compiled: compiled, ignored: map[string]int{}} }

func (r *report) warn(text string) { r.note(text, text, 0) }

// warnOf adds a warning of some kind, which may hold the names of files.
func (r *report) warnOf(kind, text string) { r.note(kind, printableUpTo(text, 300), 0) }

func (r *report) warnf(line int, format string, args ...any) {
	r.note(format, fmt.Sprintf(format, args...), line)
}

func (r *report) note(format, text string, line int) {
	k := slices.IndexFunc(r.kinds, func(k *warningKind) bool { return k.format == format })
	if k < 0 {
		k, r.kinds = len(r.kinds), append(r.kinds, &warningKind{format: format})
	}
	kind := r.kinds[k]
	i := slices.IndexFunc(kind.shown, func(w warning) bool { return w.text == text })
	switch {
	case i >= 0:
		kind.shown[i].lines = append(kind.shown[i].lines, line)
	case len(kind.shown) < maxAlike:
		kind.shown = append(kind.shown, warning{text, []int{line}})
	default:
		kind.omitted++
	}
}

// spell is a warning with its places.
func (r *report) spell(w warning) string {
	slices.Sort(w.lines)
	lines := slices.Compact(w.lines)
	switch {
	case lines[0] == 0, r.compiled && len(lines) == 1:
		return w.text
	case r.compiled:
		return fmt.Sprintf("%s (%d times)", w.text, len(lines))
	case len(lines) == 1:
		return fmt.Sprintf("line %d: %s", lines[0], w.text)
	}
	var numbers []string
	for _, line := range lines[:min(len(lines), maxLines)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	places := strings.Join(numbers, ", ")
	if len(lines) > maxLines {
		places += fmt.Sprintf(" and %d more", len(lines)-maxLines)
	}
	return "lines " + places + ": " + w.text
}

// warnings is [Arena.Warnings] for a map with some number of items.
func (r *report) warnings(items int) (all []string) {
	for _, kind := range r.kinds {
		for _, w := range kind.shown {
			all = append(all, r.spell(w))
		}
		if kind.omitted > 0 {
			all[len(all)-1] += fmt.Sprintf(" (and %d more of this kind)", kind.omitted)
		}
	}
	var parts []string
	for _, what := range slices.Sorted(maps.Keys(r.ignored)) {
		parts = append(parts, fmt.Sprintf("%s (%d)", printable(what), r.ignored[what]))
	}
	if len(parts) > maxIgnored {
		parts = append(parts[:maxIgnored], fmt.Sprintf("and %d more kinds", len(parts)-maxIgnored))
	}
	if len(parts) > 0 {
		all = append(all, "ignored: "+strings.Join(parts, ", "))
	}
	if items == 0 {
		all = append(all, "the map has no weapons or items: players will have only what they spawn with")
	}
	return all
}

// flaws is [Arena.Flaws] for a map with some number of items.
func (r *report) flaws(items int) (all []string) {
	if items == 0 {
		all = append(all, "There are no weapons or items to pick up")
	}
	for what, count := range r.lost {
		if count == 1 {
			all = append(all, lossWords[what][0])
		} else if count > 1 {
			all = append(all, fmt.Sprintf(lossWords[what][1], count))
		}
	}
	return all
}
