package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)`)

// fontNotices are where modules keep the terms of the fonts that they embed.
var fontNotices = map[string]string{
	"golang.org/x/image": "font/gofont/ttfs/README",
}

// licences gathers the notices of Go and of every module that a package is built from.
func (r *release) licences(p platform, pkg string) ([]byte, error) {
	goRoot, err := r.goTool(p, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	list, err := r.goTool(p, "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}}\t{{.Dir}}{{end}}{{end}}", pkg)
	if err != nil {
		return nil, err
	}
	modules := strings.FieldsFunc("Go\t"+goRoot+"\n"+list, func(r rune) bool { return r == '\n' })
	slices.Sort(modules)
	out := bytes.NewBufferString("Lanfall is built with the following, each under its own terms.\n")
	for _, module := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(module, "\t")
		notices, err := noticesOf(name, dir)
		if err != nil {
			return nil, err
		}
		for _, notice := range notices {
			text, err := os.ReadFile(filepath.Join(dir, notice))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(out, "\n======== %s: %s ========\n\n%s", name, notice, text)
		}
	}
	return out.Bytes(), nil
}

func noticesOf(module, dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var notices []string
	for _, entry := range entries {
		if !entry.IsDir() && licenceName.MatchString(entry.Name()) {
			notices = append(notices, entry.Name())
		}
	}
	if notices == nil {
		return nil, fmt.Errorf("%s has no licence file in %s", module, dir)
	}
	if fonts, ok := fontNotices[module]; ok {
		notices = append(notices, fonts)
	}
	return notices, nil
}
