package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
)

// maxFileSize is far above the kilobyte that the game writes.
const maxFileSize = 1 << 20

// errNoStorage makes every start a first one.
var errNoStorage = errors.New("this browser lets the page store nothing")

// Store is the settings together with their file. Change the fields, then Save.
type Store struct {
	Settings
	path string
	// unusable is why the file must be left alone, or nil.
	unusable error
	// fields is the file as read, with what other versions of the game wrote.
	fields map[string]json.RawMessage
	// saved is the settings as they were last read or written, and tried as
	// they were at the last attempt to write them.
	saved, tried []byte
}

// Open reads settings.json in dir, and writes it at the first start. The store
// is always usable: an error only says what the player should know, such as
// where a damaged file was put.
func Open(dir string) (*Store, error) {
	s := &Store{Settings: Defaults()}
	if dir == "" {
		return s, s.giveUp(errors.New("this account has no home folder"))
	}
	s.path = filepath.Join(dir, "settings.json")
	data, err := readSettings(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		defer lockFirstStart(s.path)()
		data, err = readSettings(s.path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		s.AskName, s.FirstMatch = true, true
		return s, s.Save()
	}
	if err != nil {
		s.AskName = errors.Is(err, errNoStorage)
		return s, s.giveUp(err)
	}
	madeSecret, damage := s.decode(data)
	if damage == nil {
		if madeSecret {
			return s, s.Save()
		}
		return s, s.markSaved()
	}
	aside, err := setAside(s.path)
	if err != nil {
		return s, s.giveUp(fmt.Errorf("%s is damaged (%w) and cannot be moved: %w", s.path, damage, err))
	}
	return s, errors.Join(fmt.Errorf("the settings file was damaged (%w); it is kept as %s", damage, aside), s.Save())
}

// giveUp makes the store leave its file alone, and returns the error for Open.
func (s *Store) giveUp(cause error) error {
	s.unusable = cause
	return errors.Join(fmt.Errorf("settings will not be kept: %w", cause), s.markSaved())
}

func (s *Store) markSaved() (err error) {
	s.saved, err = s.encode()
	s.tried = s.saved
	return err
}

// decode takes all that it can from data, so that one bad value does not cost
// the player the rest. It reports whether it had to make a secret.
func (s *Store) decode(data []byte) (madeSecret bool, damage error) {
	if len(data) > maxFileSize {
		return true, errors.New("larger than 1 MiB")
	}
	s.Secret = nil
	if damage = ParseJSON(data, &s.fields); damage == nil {
		damage = ParseJSON(data, &s.Settings)
	} else {
		s.rescue(data)
	}
	s.clamp()
	if len(s.Secret) == SecretSize {
		return false, damage
	}
	if len(s.Secret) > 0 && damage == nil {
		damage = fmt.Errorf("the secret has %d bytes, not %d", len(s.Secret), SecretSize)
	}
	s.Secret = newSecret()
	return true, damage
}

var fieldName = regexp.MustCompile(`"\w+"\s*:`)

// rescue takes each field that is whole from a file that is not JSON any more.
// A stray comma must not cost the secret, which is the player's identity.
func (s *Store) rescue(data []byte) {
	for name := fieldName.FindIndex(data); name != nil; name = fieldName.FindIndex(data) {
		var value json.RawMessage
		decoder := json.NewDecoder(bytes.NewReader(data[name[1]:]))
		end := name[1]
		if decoder.Decode(&value) == nil {
			end += int(decoder.InputOffset())
			_ = json.Unmarshal(slices.Concat([]byte("{"), data[name[0]:end], []byte("}")), &s.Settings) // a field of the wrong type keeps its default
		}
		data = data[end:]
	}
}

// Changed reports whether the settings differ from those at the last Open or
// Save, even a Save that failed.
func (s *Store) Changed() bool {
	data, err := s.encode()
	return err != nil || !bytes.Equal(data, s.tried)
}

// Save writes the settings, unless the file was last read or written with the
// same ones. An idle second window therefore does not undo the first one's changes.
func (s *Store) Save() error {
	data, err := s.encode()
	s.tried = data
	if err == nil && !bytes.Equal(data, s.saved) {
		err = s.write(data)
	}
	if err != nil {
		return fmt.Errorf("settings could not be saved: %w", err)
	}
	s.saved = data
	return nil
}

func (s *Store) write(data []byte) error {
	if s.unusable != nil {
		return s.unusable
	}
	return writeSettings(s.path, data)
}

func (s *Store) encode() ([]byte, error) {
	known, err := json.Marshal(s.Settings)
	if err != nil {
		return nil, err
	}
	all := maps.Clone(s.fields)
	if err := json.Unmarshal(known, &all); err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(all, "", "  ")
	return append(data, '\n'), err
}
