package cli_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var repository = os.DirFS("../..")

func readFile(t *testing.T, name string) string {
	text, err := fs.ReadFile(repository, name)
	require.NoError(t, err)
	return string(text)
}

// findAll returns the first group of each match of a pattern.
func findAll(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// anchors lists the names by which links reach a page's headings.
func anchors(page string) (names []string) {
	for _, heading := range findAll(`(?m)^#+ (.*)$`, page) {
		kept := regexp.MustCompile(`[^\pL\pN _-]`).ReplaceAllString(strings.ToLower(heading), "")
		names = append(names, strings.ReplaceAll(kept, " ", "-"))
	}
	return names
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	var sources, tests []string
	require.NoError(t, fs.WalkDir(repository, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".go") {
			sources = append(sources, "/"+name)
			tests = append(tests, findAll(`(?m)^func (Test\w+)`, readFile(t, name))...)
		}
		return err
	}))
	pages, err := fs.Glob(repository, "docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range append(pages, "README.md") {
		text := regexp.MustCompile("(?s)```.*?```").ReplaceAllString(readFile(t, page), "")
		for _, test := range findAll("`(Test[A-Z]\\w+)`", text) {
			assert.True(t, slices.Contains(tests, test), "%s names %s", page, test)
		}
		for _, file := range findAll("`([\\w/]+\\.go)`", text) {
			isFile := func(source string) bool { return strings.HasSuffix(source, "/"+file) }
			assert.True(t, slices.ContainsFunc(sources, isFile), "%s names %s", page, file)
		}
		for _, link := range findAll(`\]\(([^):]+)\)`, text) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			_, err := fs.Stat(repository, target)
			if assert.NoError(t, err, "%s links to %s", page, link) && anchor != "" {
				assert.Contains(t, anchors(readFile(t, target)), anchor, "%s links to %s", page, link)
			}
		}
	}
}
