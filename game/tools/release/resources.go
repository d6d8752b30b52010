package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/png"
	"os"
	"regexp"

	"github.com/tc-hib/winres"
	"github.com/tc-hib/winres/version"

	"github.com/lanfall-game/lanfall/game/internal/ui/emblem"
)

var numberedVersion = regexp.MustCompile(`^v?(\d+\.\d+\.\d+)`)

// numeric is a version as Windows and macOS want it. An untagged commit is 0.0.0.
func numeric(release string) string {
	if m := numberedVersion.FindStringSubmatch(release); m != nil {
		return m[1]
	}
	return "0.0.0"
}

func iconPNG(side int) []byte {
	var out bytes.Buffer
	_ = png.Encode(&out, emblem.Image(side)) // a buffer takes any write
	return out.Bytes()
}

// macIcon is an .icns file: tagged blocks, each with its length, that hold PNGs.
func macIcon() []byte {
	block := func(tag string, body []byte) []byte {
		return append(binary.BigEndian.AppendUint32([]byte(tag), uint32(8+len(body))), body...)
	}
	var images []byte
	for _, size := range []struct {
		tag  string
		side int
	}{{"ic11", 32}, {"ic12", 64}, {"ic07", 128}, {"ic08", 256}, {"ic09", 512}} {
		images = append(images, block(size.tag, iconPNG(size.side))...)
	}
	return block("icns", images)
}

// writeWindowsResources writes an object file with the icon, manifest and version information.
func writeWindowsResources(path, arch, release string) error {
	var images []image.Image
	for _, side := range []int{16, 24, 32, 48, 64, 256} {
		images = append(images, emblem.Image(side))
	}
	icon, err := winres.NewIconFromImages(images)
	if err != nil {
		return err
	}
	var info version.Info
	info.SetFileVersion(numeric(release))
	info.SetProductVersion(numeric(release))
	for key, value := range map[string]string{
		version.ProductName: "Lanfall", version.FileDescription: "Lanfall", version.OriginalFilename: "lanfall.exe",
		version.FileVersion: numeric(release), version.ProductVersion: release,
	} {
		err = errors.Join(err, info.Set(version.LangNeutral, key, value))
	}
	var resources winres.ResourceSet
	resources.SetVersionInfo(info)
	resources.SetManifest(winres.AppManifest{
		Description: "An arena shooter for LAN parties", Compatibility: winres.Win10AndAbove,
		DPIAwareness: winres.DPIPerMonitorV2, LongPathAware: true,
	})
	var object bytes.Buffer
	if err := errors.Join(err, resources.SetIcon(winres.ID(1), icon), resources.WriteObject(&object, winres.Arch(arch))); err != nil {
		return err
	}
	return os.WriteFile(path, object.Bytes(), 0o644)
}
