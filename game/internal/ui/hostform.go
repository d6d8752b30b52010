package ui

import (
	"encoding/json"
	"slices"

	"github.com/lanfall-game/lanfall/entities"
	"github.com/lanfall-game/lanfall/game/internal/bot"
	"github.com/lanfall-game/lanfall/game/internal/play/conf"
	"github.com/lanfall-game/lanfall/game/internal/server/rotation"
	"github.com/lanfall-game/lanfall/game/internal/sim"
	"github.com/lanfall-game/lanfall/game/internal/userdata/settings"
)

// hostForm remembers what was changed on the form for hosting. A choice holds for as
// long as config.txt has the value that it replaced, so an edit there still takes effect.
type hostForm struct {
	// configured holds each field's value at the start, as JSON.
	configured map[string]string
	restored   bool
}

// formFields are those of the form, by their names in settings.json. The password is never saved.
func (a *app) formFields() map[string]any {
	o := &a.opts.Play
	return map[string]any{
		"name": &o.Name, "arena": &o.Arena, "mode": &o.Mode, "rotation": &o.Rotation, "instagib": &o.Instagib,
		"frag_limit": &o.FragLimit, "team_frag_limit": &o.TeamFragLimit, "capture_limit": &o.CaptureLimit,
		"duel_limit": &o.DuelLimit, "round_limit": &o.RoundLimit, "time_limit": &o.TimeLimit,
		"bots": &o.Bots, "fill": &o.Fill, "skill": &o.Skill,
		"ready_up": &a.readyUp, "max_players": &o.MaxPlayers, "migration": &o.Migration, "time_delay": &o.InputDelay,
	}
}

func (a *app) formValues() map[string]string {
	values := map[string]string{}
	for name, field := range a.formFields() {
		value, _ := json.Marshal(field) // each is a text, a number, a switch or a list of texts
		values[name] = string(value)
	}
	return values
}

func (a *app) rememberHostForm() {
	a.prefs.HostForm = map[string]settings.Choice{}
	for name, value := range a.formValues() {
		if configured := a.hostForm.configured[name]; value != configured {
			a.prefs.HostForm[name] = settings.Choice{Chosen: value, Replaced: configured}
		}
	}
}

// restoreHostForm does so once, so that it does not undo what has been chosen since.
func (a *app) restoreHostForm() {
	if a.hostForm.restored {
		return
	}
	a.hostForm.restored = true
	o := &a.opts.Play
	o.Rotation = slices.Clone(o.Rotation)
	for name, field := range a.formFields() {
		if choice, ok := a.prefs.HostForm[name]; ok && choice.Replaced == a.hostForm.configured[name] {
			_ = json.Unmarshal([]byte(choice.Chosen), field) // one that was spoilt by hand stays as configured
		}
	}
	o.Mode %= entities.AllModes
	o.Skill = min(max(o.Skill, bot.Easy), bot.Hard)
	o.MaxPlayers = min(max(o.MaxPlayers, 1), sim.MaxSeats)
	o.Bots = min(max(o.Bots, conf.UsualBots), sim.MaxSeats)
	o.Fill = min(max(o.Fill, 0), sim.MaxSeats)
	o.TimeLimit = min(max(o.TimeLimit, 0), sim.MaxTimeLimit)
	o.Rotation = o.Rotation[:min(len(o.Rotation), rotation.MaxEntries)]
	for mode := range entities.AllModes {
		*o.ScoreLimit(mode) = min(max(*o.ScoreLimit(mode), 0), sim.MaxScoreLimit)
	}
}
