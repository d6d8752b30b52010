package main

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/base64"
	"os"
	"slices"

	"github.com/blacktop/go-macho"
	"github.com/blacktop/go-macho/pkg/codesign"
	"github.com/blacktop/go-macho/pkg/codesign/types"
)

// bundleID is also in Info.plist.
const bundleID = "io.github.lanfall-game.lanfall"

// A macBundle is the files of Lanfall.app besides the executable.
type macBundle struct {
	info, icon []byte
	// seal is CodeResources, which lists the hash of each resource.
	seal []byte
}

func newMacBundle(version string) (b macBundle, err error) {
	if b.info, err = files.ReadFile("files/Info.plist"); err != nil {
		return b, err
	}
	b.info, b.icon = bytes.ReplaceAll(b.info, []byte("$VERSION"), []byte(numeric(version))), macIcon()
	seal, err := files.ReadFile("files/CodeResources")
	old, current := sha1.Sum(b.icon), sha256.Sum256(b.icon)
	hashes := map[string][]byte{"ICON_SHA1": old[:], "ICON_SHA256": current[:]}
	b.seal = []byte(os.Expand(string(seal), func(name string) string { return base64.StdEncoding.EncodeToString(hashes[name]) }))
	return b, err
}

// sign gives an executable an ad hoc signature that covers the whole bundle. The
// linker's covers only the executable, and macOS calls such a bundle damaged.
func (b macBundle) sign(executable []byte) ([]byte, error) {
	file, err := macho.NewFile(bytes.NewReader(executable))
	if err != nil {
		return nil, err
	}
	sealHash := sha256.Sum256(b.seal)
	err = file.CodeSign(&codesign.Config{ID: bundleID, Flags: types.ADHOC, InfoPlist: b.info, ResourceDirSlotHash: sealHash[:]})
	if err != nil {
		return nil, err
	}
	var saved bytes.Buffer
	if err := file.SaveBuffer(&saved); err != nil {
		return nil, err
	}
	// SaveBuffer drops the padding that Go's linker leaves between segments, which
	// breaks the file. So only the two parts that signing changed are taken from
	// it: the header with its load commands, and the last segment.
	const headerSize = 32
	head, linkEdit := headerSize+int(file.SizeCommands), file.Segment("__LINKEDIT")
	out := saved.Bytes()
	return slices.Concat(out[:head], executable[head:linkEdit.Offset], out[len(out)-int(linkEdit.Filesz):]), nil
}
