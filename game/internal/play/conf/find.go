package conf

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/lanfall-game/lanfall/net/config"
)

// find returns the path of the config file, or "" if there is none.
func find() (path string, warnings []config.Problem) {
	if path, found := config.Find(FileName); found {
		return path, config.PassedOver(FileName)
	}
	executable, _ := os.Executable() // without it, the file is only looked for in the working directory
	if target, err := filepath.EvalSymlinks(executable); err == nil {
		executable = target
	}
	path, warnings = findNearBundle(executable)
	return path, append(warnings, config.PassedOver(FileName)...)
}

// findNearBundle looks beside a macOS app bundle, where the archive puts the
// file, and then in the bundle's Resources.
func findNearBundle(executable string) (path string, warnings []config.Problem) {
	bundle, inBundle := strings.CutSuffix(filepath.Dir(executable), string(filepath.Separator)+filepath.Join("Contents", "MacOS"))
	if !inBundle {
		return "", nil
	}
	for _, dir := range []string{filepath.Dir(bundle), filepath.Join(bundle, "Contents", "Resources")} {
		if path, found := config.FindIn(dir, FileName); found {
			return path, nil
		}
	}
	// Gatekeeper runs a downloaded app from a hidden copy, away from the files beside it.
	if strings.Contains(bundle, "AppTranslocation") {
		warnings = append(warnings, config.Problem{File: FileName, Line: 1, Column: 1, Cause: "macOS hides the folder of a downloaded app, " +
			"so a config.txt beside it is not read, nor is its password: run xattr -dr com.apple.quarantine Lanfall.app"})
	}
	return "", warnings
}
