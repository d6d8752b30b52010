package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"debug/pe"
	"encoding/binary"
	"encoding/xml"
	"flag"
	"fmt"
	"image/png"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"
)

var (
	dist      = flag.String("dist", "", "the folder of real archives to inspect")
	builtAs   = flag.String("release", "", "their version")
	inArchive = map[string]string{"linux": "lanfall", "windows": "lanfall.exe", "darwin": "Lanfall.app/Contents/MacOS/lanfall"}
)

// standIn is a release of a made-up module whose executables are a few bytes.
func standIn(t *testing.T, executable []byte) *release {
	t.Helper()
	root := t.TempDir()
	require.NoError(t, os.CopyFS(root, fstest.MapFS{
		"README.md": {}, "LICENSE": {}, "config.txt": {}, "docs/playing.md": {}, "assets/trenchbroom/GameConfig.cfg": {},
	}))
	return &release{version: "v1.2.3-rc1", root: root, out: t.TempDir(), compile: func(platform) ([]byte, []byte, error) {
		return executable, []byte("terms"), nil
	}}
}

// unpack checks an archive against its checksum, and returns what its one folder holds.
func unpack(t *testing.T, r *release, p platform) fstest.MapFS {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(r.out, r.archiveName(p)))
	require.NoError(t, err)
	sums, err := os.ReadFile(filepath.Join(r.out, "SHA256SUMS"))
	require.NoError(t, err)
	require.Contains(t, string(sums), fmt.Sprintf("%x  %s\n", sha256.Sum256(data), r.archiveName(p)))

	content := fstest.MapFS{}
	keep := func(name string, mode fs.FileMode, from io.Reader) {
		name, inFolder := strings.CutPrefix(name, r.folderName(p)+"/")
		require.True(t, inFolder, name)
		body, err := io.ReadAll(from)
		require.NoError(t, err)
		content[name] = &fstest.MapFile{Data: body, Mode: mode}
	}
	if p.os == "linux" {
		plain, err := gzip.NewReader(bytes.NewReader(data))
		require.NoError(t, err)
		archive := tar.NewReader(plain)
		for h, err := archive.Next(); err != io.EOF; h, err = archive.Next() {
			require.NoError(t, err)
			keep(h.Name, h.FileInfo().Mode(), archive)
		}
		return content
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	require.NoError(t, err)
	for _, f := range archive.File {
		body, err := f.Open()
		require.NoError(t, err)
		keep(f.Name, f.Mode(), body)
	}
	return content
}

// inspect checks all of an archive but the inside of its executable, and returns a reader of its files.
func inspect(t *testing.T, r *release, p platform) (file func(name string) []byte) {
	t.Helper()
	content := unpack(t, r, p)
	file = func(name string) []byte {
		require.NotNil(t, content[name], "%s lacks %s", r.archiveName(p), name)
		return content[name].Data
	}
	for _, name := range []string{inArchive[p.os], "README.md", "LICENSE", "config.txt", "LICENCES.txt", "docs/playing.md"} {
		file(name)
	}
	assert.Equal(t, fs.FileMode(0o755), content[inArchive[p.os]].Mode)
	switch p.os {
	case "linux":
		assert.Contains(t, string(file("lanfall.desktop")), "\nExec=lanfall\nIcon=lanfall\n")
		assert.Contains(t, string(file("lanfall.service")), "lanfall serve")
		assert.Regexp(t, `(?s)install -Dm600 config.txt.*-config %d/config.txt.*LoadCredential=`, string(file("lanfall.service")), "only root reads the admin password")
		_, err := png.Decode(bytes.NewReader(file("lanfall.png")))
		require.NoError(t, err)
	case "darwin":
		plist := readPlist(t, file("Lanfall.app/Contents/Info.plist"))
		assert.Regexp(t, `^[a-z-]+(\.[a-z-]+){2,}$`, plist["CFBundleIdentifier"])
		assert.Equal(t, numeric(r.version), plist["CFBundleShortVersionString"])
		assert.Contains(t, plist["NSLocalNetworkUsageDescription"], "local network")
		file("Lanfall.app/Contents/MacOS/" + plist["CFBundleExecutable"])
		assert.Equal(t, []int{32, 64, 128, 256, 512}, iconSides(t, file("Lanfall.app/Contents/Resources/"+plist["CFBundleIconFile"])))
	}
	return file
}

func readPlist(t *testing.T, data []byte) map[string]string {
	t.Helper()
	var plist struct {
		Dict struct {
			Items []string `xml:",any"`
		} `xml:"dict"`
	}
	require.NoError(t, xml.Unmarshal(data, &plist))
	values := map[string]string{}
	for i := 0; i < len(plist.Dict.Items); i += 2 {
		values[plist.Dict.Items[i]] = plist.Dict.Items[i+1]
	}
	return values
}

func iconSides(t *testing.T, icns []byte) (sides []int) {
	t.Helper()
	require.Equal(t, "icns", string(icns[:4]))
	require.Equal(t, len(icns), int(binary.BigEndian.Uint32(icns[4:])))
	for rest := icns[8:]; len(rest) > 0; rest = rest[binary.BigEndian.Uint32(rest[4:]):] {
		picture, err := png.Decode(bytes.NewReader(rest[8:]))
		require.NoError(t, err)
		sides = append(sides, picture.Bounds().Dx())
	}
	return sides
}

func TestArchivesHoldWhatEachPlatformNeeds(t *testing.T) {
	r := standIn(t, []byte("program"))
	require.NoError(t, r.write())
	for _, p := range platforms {
		assert.Equal(t, "program", string(inspect(t, r, p)(inArchive[p.os])))
	}
}

func TestAVersionThatCannotNameAFileIsRefused(t *testing.T) {
	r := standIn(t, nil)
	r.version = "../1"
	require.ErrorContains(t, r.write(), "file's name")
}

func TestWindowsResourcesAreAnObjectForEachProcessor(t *testing.T) {
	for arch, machine := range map[string]uint16{"amd64": pe.IMAGE_FILE_MACHINE_AMD64, "arm64": pe.IMAGE_FILE_MACHINE_ARM64} {
		path := filepath.Join(t.TempDir(), "resources.syso")
		require.NoError(t, writeWindowsResources(path, arch, "v1.2.3"))
		object, err := pe.Open(path)
		require.NoError(t, err)
		assert.Equal(t, machine, object.Machine)
		resources, err := object.Section(".rsrc").Data()
		require.NoError(t, err)
		assert.True(t, bytes.Contains(resources, []byte("permonitorv2")))
		require.NoError(t, object.Close())
	}
}

func TestLicencesCoverModulesAndFonts(t *testing.T) {
	r := release{root: "../../.."}
	text, err := r.licences(platform{runtime.GOOS, runtime.GOARCH})
	require.NoError(t, err)
	for _, want := range []string{"= Go: LICENSE", "ebiten/v2: NOTICE.md", "Apache License", "Bigelow & Holmes", "go-text/typesetting: LICENSE", "harfbuzz/LICENSE", "The Lanfall authors"} {
		assert.True(t, bytes.Contains(text, []byte(want)), want)
	}
}

func TestBuiltArchives(t *testing.T) {
	if *dist == "" {
		t.Skip(".ci/release runs this on the archives that it builds")
	}
	r := &release{version: *builtAs, out: *dist}
	for _, p := range platforms {
		t.Run(r.folderName(p), func(t *testing.T) {
			file := inspect(t, r, p)
			executable := file(inArchive[p.os])
			info, err := buildinfo.Read(bytes.NewReader(executable))
			require.NoError(t, err)
			assert.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: p.os}, {Key: "GOARCH", Value: p.arch}, {Key: "CGO_ENABLED", Value: "0"}})
			for _, module := range info.Deps {
				assert.True(t, bytes.Contains(file("LICENCES.txt"), []byte("= "+module.Path+": ")), module.Path)
			}
			if p.os == "windows" {
				inspectResources(t, executable, r.version)
			}
			if p.os == "darwin" {
				inspectSignature(t, file)
			}
			if p == (platform{runtime.GOOS, runtime.GOARCH}) {
				path := filepath.Join(t.TempDir(), filepath.Base(inArchive[p.os]))
				require.NoError(t, os.WriteFile(path, executable, 0o700))
				out, err := exec.Command(path, "version").Output()
				require.NoError(t, err)
				assert.Contains(t, string(out), r.version)
			}
		})
	}
}

func inspectResources(t *testing.T, executable []byte, release string) {
	t.Helper()
	resources, err := winres.LoadFromEXE(bytes.NewReader(executable))
	require.NoError(t, err)
	_, err = resources.GetIcon(winres.ID(1))
	require.NoError(t, err)
	manifest, err := winres.AppManifestFromXML(resources.Get(winres.RT_MANIFEST, winres.ID(1), winres.LCIDDefault))
	require.NoError(t, err)
	assert.Equal(t, winres.DPIPerMonitorV2, manifest.DPIAwareness)
	info, err := version.FromBytes(resources.Get(winres.RT_VERSION, winres.ID(1), version.LangNeutral))
	require.NoError(t, err)
	assert.Equal(t, release, info.Table().GetMainTranslation()[version.ProductVersion])
}
