package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// maxFileSize is far above the kilobyte that the game writes.
const maxFileSize = 1 << 20

// Store is the settings together with their file. Change the fields, then Save.
type Store struct {
	Settings
	// path is "" when the file must be left alone.
	path string
	// fields is the file as read, with what other versions of the game wrote.
	fields map[string]json.RawMessage
	// kept is the settings as they were last read or written.
	kept []byte
}

// Open reads settings.json in dir, and writes it at the first start. The store
// is always usable: an error only says what the player should know, such as
// where a damaged file was put.
func Open(dir string) (*Store, error) {
	s := &Store{Settings: Defaults()}
	if dir == "" {
		return s, errors.New("settings will not be kept: this account has no home folder")
	}
	path := filepath.Join(dir, "settings.json")
	data, err := readSome(path)
	if errors.Is(err, fs.ErrNotExist) {
		s.path = path
		return s, s.Save()
	}
	if err != nil {
		return s, fmt.Errorf("settings will not be kept: %w", err)
	}
	madeSecret, damage := s.decode(data)
	if damage == nil {
		s.path = path
		if madeSecret {
			return s, s.Save()
		}
		s.kept, err = s.encode()
		return s, err
	}
	aside, err := setAside(path)
	if err != nil {
		return s, fmt.Errorf("settings will not be kept: %s is damaged (%w) and cannot be moved: %w", path, damage, err)
	}
	s.path = path
	return s, errors.Join(fmt.Errorf("the settings file was damaged (%w); it is kept as %s", damage, aside), s.Save())
}

func readSome(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxFileSize+1))
}

// decode takes all that it can from data, so that one bad value does not cost
// the player the rest. It reports whether it had to make a secret.
func (s *Store) decode(data []byte) (madeSecret bool, damage error) {
	if len(data) > maxFileSize {
		return true, errors.New("larger than 1 MiB")
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := json.Unmarshal(data, &s.fields); err != nil {
		return true, err
	}
	s.Secret = nil
	damage = json.Unmarshal(data, &s.Settings)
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

// setAside renames a file to a name that no earlier damaged file has.
func setAside(path string) (string, error) {
	aside, err := os.CreateTemp(filepath.Dir(path), "settings-damaged-*.json")
	if err != nil {
		return "", err
	}
	aside.Close()
	if err := os.Rename(path, aside.Name()); err != nil {
		os.Remove(aside.Name())
		return "", err
	}
	return aside.Name(), nil
}

// Save writes the settings if they have changed, so that a second window that
// changed none undoes none. It does nothing if Open said that they will not be kept.
func (s *Store) Save() error {
	if s.path == "" {
		return nil
	}
	data, err := s.encode()
	if err == nil && !bytes.Equal(data, s.kept) {
		err = WriteFile(s.path, data)
	}
	if err != nil {
		return fmt.Errorf("settings could not be saved: %w", err)
	}
	s.kept = data
	return nil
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
