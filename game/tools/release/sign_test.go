package main

import (
	"bytes"
	"crypto/sha256"
	"debug/macho"
	"encoding/base64"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inspectSignature recomputes every hash in a bundle's signature, without the library that made it.
func inspectSignature(t *testing.T, file func(name string) []byte) {
	t.Helper()
	const (
		loadCodeSignature  = 0x1d
		codeDirectoryMagic = 0xfade0c02
		adHoc, pageSize    = 2, 4096
	)
	executable := file(inArchive["darwin"])
	parsed, err := macho.NewFile(bytes.NewReader(executable))
	require.NoError(t, err)
	i := slices.IndexFunc(parsed.Loads, func(l macho.Load) bool { return binary.LittleEndian.Uint32(l.Raw()) == loadCodeSignature })
	require.GreaterOrEqual(t, i, 0)
	codeSize := int(binary.LittleEndian.Uint32(parsed.Loads[i].Raw()[8:]))
	word := func(b []byte, n int) int { return int(binary.BigEndian.Uint32(b[4*n:])) }
	signature := executable[codeSize:]
	directory := signature[word(signature, 4):]
	require.Equal(t, []int{codeDirectoryMagic, adHoc, codeSize}, []int{word(directory, 0), word(directory, 3), word(directory, 8)})
	assert.True(t, bytes.HasPrefix(directory[word(directory, 5):], []byte(readPlist(t, file("Lanfall.app/Contents/Info.plist"))["CFBundleIdentifier"]+"\x00")))

	requirements := signature[word(signature, 6):]
	covered := map[int][]byte{
		-1: file("Lanfall.app/Contents/Info.plist"),
		-2: requirements[:word(requirements, 1)],
		-3: file("Lanfall.app/Contents/_CodeSignature/CodeResources"),
	}
	for start := 0; start < codeSize; start += pageSize {
		covered[start/pageSize] = executable[start:min(start+pageSize, codeSize)]
	}
	require.Len(t, covered, word(directory, 6)+word(directory, 7))
	for slot, content := range covered {
		hash := sha256.Sum256(content)
		require.Equal(t, hash[:], directory[word(directory, 4)+slot*sha256.Size:][:sha256.Size], "slot %d", slot)
	}
}

func TestTheSealListsTheIconAndKeepsItsPatterns(t *testing.T) {
	bundle, err := newMacBundle("v1.2.3")
	require.NoError(t, err)
	hash := sha256.Sum256(bundle.icon)
	assert.Contains(t, string(bundle.seal), base64.StdEncoding.EncodeToString(hash[:]))
	assert.Contains(t, string(bundle.seal), `<key>^Info\.plist$</key>`)
	assert.Equal(t, bundleID, readPlist(t, bundle.info)["CFBundleIdentifier"])
}
