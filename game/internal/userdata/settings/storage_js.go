package settings

import (
	"errors"
	"io/fs"
	"syscall/js"
)

// In a browser a file is an item of localStorage, named by its path.

// storage calls a method of localStorage, which throws where a policy forbids it or it is full.
func storage(method string, args ...any) (result js.Value, err error) {
	defer func() {
		if recover() != nil {
			err = errNoStorage
		}
	}()
	// Reflect.get turns the exception of a forbidden property into a panic, which a plain Get does not.
	return js.Global().Get("Reflect").Call("get", js.Global(), "localStorage").Call(method, args...), nil
}

func readSettings(path string) ([]byte, error) {
	item, err := storage("getItem", path)
	if err == nil && item.IsNull() {
		err = fs.ErrNotExist
	}
	if err != nil {
		return nil, err
	}
	return []byte(item.String()), nil
}

func lockFirstStart(string) (unlock func()) { return func() {} }

func writeSettings(path string, data []byte) error {
	_, err := storage("setItem", path, string(data))
	return err
}

func setAside(path string) (string, error) {
	data, err := readSettings(path)
	return path + ".damaged", errors.Join(err, writeSettings(path+".damaged", data))
}
