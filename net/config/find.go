package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the path of the file called name in the working directory or
// else beside the executable, and false if neither has one.
func Find(name string) (path string, found bool) {
	for _, dir := range searched() {
		if path, found := FindIn(dir, name); found {
			return path, true
		}
	}
	return "", false
}

// FindIn is [Find] in one folder. If no file has exactly that name, it takes one
// in another letter case, or with the ".txt" that Notepad adds and Windows hides.
func FindIn(dir, name string) (path string, found bool) {
	path = filepath.Join(dir, name)
	if _, err := os.Lstat(path); err == nil {
		return path, true
	}
	entries, _ := os.ReadDir(filepath.Dir(path)) // a folder that cannot be listed has no near match
	for _, wanted := range []string{filepath.Base(name), filepath.Base(name) + ".txt"} {
		for _, e := range entries {
			if strings.EqualFold(e.Name(), wanted) {
				return filepath.Join(filepath.Dir(path), e.Name()), true
			}
		}
	}
	return "", false
}

// PassedOver warns of each file that [Find] did not take, although an editor or
// a browser probably made it from the one called name: "config.txt.txt" beside
// "config.txt", "config.rtf" or "config (1).txt".
func PassedOver(name string) (warnings []Problem) {
	inUse, _ := Find(name)
	used, _ := os.Stat(inUse) // nil is the same file as no other
	for _, dir := range searched() {
		entries, _ := os.ReadDir(dir)
		for _, e := range entries {
			if e.IsDir() || !misnamed(e.Name(), name) {
				continue
			}
			path := filepath.Join(dir, e.Name())
			if info, err := os.Stat(path); err == nil && !os.SameFile(info, used) {
				warnings = append(warnings, Problem{path, 1, 1, "this file is not read: save it as plain text under the name " + name + ", or delete it"})
			}
		}
		if dir == filepath.Dir(inUse) {
			break
		}
	}
	return warnings
}

func misnamed(file, name string) bool {
	if file == name {
		return false
	}
	extension := strings.ToLower(filepath.Ext(name))
	ending, ok := strings.CutPrefix(strings.ToLower(file), strings.TrimSuffix(strings.ToLower(name), extension))
	if !ok {
		return false
	}
	added := []string{".txt", ".text", ".rtf", ".doc", ".docx", ".odt"}
	isDownload := strings.HasPrefix(strings.TrimSpace(ending), "(") && strings.HasSuffix(ending, ")"+extension)
	return isDownload || ending == extension || slices.Contains(added, strings.TrimPrefix(ending, extension))
}

// searched is the working directory, and then the executable's if that is another.
func searched() (dirs []string) {
	if dir, err := os.Getwd(); err == nil {
		dirs = append(dirs, dir)
	}
	if exe, err := os.Executable(); err == nil {
		dirs = append(dirs, filepath.Dir(exe))
	}
	return slices.Compact(dirs)
}
