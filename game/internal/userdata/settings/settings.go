// Package settings keeps what belongs to one user between runs: the choices
// made in the menus, the player's secret, and the folders for arenas, cached
// downloads and crash logs.
package settings

import (
	"crypto/rand"
	"math"
	"os/user"
	"strings"
)

// version is the format that this build writes. Formats only ever gain fields.
const version = 1

// SecretSize is the length of a player's secret, in bytes.
const SecretSize = 32

// The ranges of the numeric settings. The automatic render scale would take a
// lower frame cap for a slow machine.
const (
	MinSensitivity, MaxSensitivity     = 0.1, 10
	MaxZoomSensitivity                 = 3
	MinFieldOfView, MaxFieldOfView     = 70, 130
	MinRenderScale, MaxRenderScale     = 25, 100
	MinFrameCap, MaxFrameCap           = 50, 1000
	MinHUDScale, MaxHUDScale           = 50, 100
	MinBrightness, MaxBrightness       = 70, 140
	MinCrosshairSize, MaxCrosshairSize = 50, 300
)

// Settings are the choices made in the menus.
type Settings struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	// AskName is set from the first start until the player has been asked for a name.
	AskName bool `json:"ask_name"`
	// FirstMatch is set from the first start until the player has been in a match.
	FirstMatch bool `json:"first_match"`
	// KnownItems are the items that have been named to the player.
	KnownItems []string `json:"known_items"`
	// Colour is an index into the players' paints.
	Colour int `json:"colour"`
	// Secret lets a server recognise this player on their return.
	Secret []byte `json:"secret"`

	Sensitivity      float64 `json:"sensitivity"`
	StickSensitivity float64 `json:"stick_sensitivity"`
	// ZoomSensitivity multiplies both while zoomed.
	ZoomSensitivity float64 `json:"zoom_sensitivity"`
	Invert          bool    `json:"invert"`
	// AimAssist helps on a touch screen and a gamepad.
	AimAssist bool `json:"aim_assist"`
	// Keys holds the controls of each action that the player has bound anew.
	Keys map[string][]string `json:"keys"`

	// FieldOfView is horizontal, in degrees, on a 16:9 screen.
	FieldOfView int  `json:"field_of_view"`
	Fullscreen  bool `json:"fullscreen"`
	// RenderScale is the arena's resolution in percent, or 0 for automatic.
	RenderScale int  `json:"render_scale"`
	ShowFPS     bool `json:"show_fps"`
	VSync       bool `json:"vsync"`
	// MaxFPS is the most frames a second, or 0 for no limit.
	MaxFPS int `json:"max_fps"`
	// Brightness is the arena's, in percent.
	Brightness int `json:"brightness"`
	Look
	// Volume is in percent, and MusicVolume in percent of that.
	Volume      int `json:"volume"`
	MusicVolume int `json:"music_volume"`

	// LastAddress is what was last joined by address.
	LastAddress string `json:"last_address"`
	// HostForm holds what was changed on the form for hosting, by field.
	HostForm map[string]Choice `json:"host_form"`
}

// A Choice is a value that a menu has put in place of config.txt's. Both are JSON.
type Choice struct {
	Chosen   string `json:"chosen"`
	Replaced string `json:"replaced"`
}

// Look is how a match is shown. Shapes and colours are stored by name, and a
// name that this build does not know means the default.
type Look struct {
	Crosshair
	// HUDScale is in percent.
	HUDScale int  `json:"hud_scale"`
	HideGun  bool `json:"hide_gun"`
	// EnemyColour is empty if enemies keep their own colours.
	EnemyColour string `json:"enemy_colour"`
	ColourBlind bool   `json:"colour_blind"`
	// Calm reduces flashes, and stops the view and the gun from shaking.
	Calm bool `json:"reduce_flashes"`
}

// Crosshair is the player's choice of crosshair.
type Crosshair struct {
	Shape string `json:"crosshair_shape"`
	// Size is in percent.
	Size   int    `json:"crosshair_size"`
	Colour string `json:"crosshair_colour"`
}

// DefaultLook is the Look of a first start.
var DefaultLook = Look{Crosshair: Crosshair{Shape: "cross", Size: 100, Colour: "white"}, HUDScale: 100}

// Defaults are the settings of a first start, with a new secret.
func Defaults() Settings {
	s := Settings{
		Keys: map[string][]string{}, Version: version, Name: loginName(), Secret: newSecret(),
		Sensitivity: 2.5, StickSensitivity: 2.5, ZoomSensitivity: 1, FieldOfView: 100, Volume: 70, VSync: true, Look: DefaultLook,
		AimAssist: true, Brightness: 100, MusicVolume: 60,
	}
	// Friends who never open the settings should still look different.
	s.Colour = int(s.Secret[0] % 8)
	return s
}

func newSecret() []byte {
	secret := make([]byte, SecretSize)
	_, _ = rand.Read(secret) // documented never to fail
	return secret
}

// loginName is the account's name without its Windows domain.
func loginName() string {
	u, err := user.Current()
	if err != nil || u.Username == "" || u.Username == "root" {
		return "Player"
	}
	return u.Username[strings.LastIndexByte(u.Username, '\\')+1:]
}

// clamp brings values that were edited by hand into their ranges.
func (s *Settings) clamp() {
	s.Version = max(s.Version, version)
	s.Colour = min(max(s.Colour, 0), math.MaxUint8)
	s.Sensitivity = min(max(s.Sensitivity, MinSensitivity), MaxSensitivity)
	s.StickSensitivity = min(max(s.StickSensitivity, MinSensitivity), MaxSensitivity)
	s.ZoomSensitivity = min(max(s.ZoomSensitivity, MinSensitivity), MaxZoomSensitivity)
	s.FieldOfView = min(max(s.FieldOfView, MinFieldOfView), MaxFieldOfView)
	s.Volume = min(max(s.Volume, 0), 100)
	s.MusicVolume = min(max(s.MusicVolume, 0), 100)
	s.Brightness = min(max(s.Brightness, MinBrightness), MaxBrightness)
	s.HUDScale = min(max(s.HUDScale, MinHUDScale), MaxHUDScale)
	s.Size = min(max(s.Size, MinCrosshairSize), MaxCrosshairSize)
	if s.MaxFPS != 0 {
		s.MaxFPS = min(max(s.MaxFPS, MinFrameCap), MaxFrameCap)
	}
	if s.RenderScale != 0 {
		s.RenderScale = min(max(s.RenderScale, MinRenderScale), MaxRenderScale)
	}
}
