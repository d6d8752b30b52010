package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// cacheRoom is enough free space for Mesa's shader cache and our baked light.
const cacheRoom = 16 << 20

// guardShaderCache turns Mesa's shader cache off if its disk is full, and
// returns a warning. Mesa maps a sparse file into memory, so on a full disk its
// first write kills the process with SIGBUS.
func guardShaderCache() error {
	userCache, _ := os.UserCacheDir()
	dir := cmp.Or(os.Getenv("MESA_SHADER_CACHE_DIR"), userCache)
	if dir == "" {
		return nil
	}
	err := tryToReserve(dir, cacheRoom)
	if !errors.Is(err, unix.ENOSPC) && !errors.Is(err, unix.EDQUOT) {
		return nil
	}
	return errors.Join(
		fmt.Errorf("the disk that holds %s is full, so the game starts more slowly and may not save; free some space", dir),
		os.Setenv("MESA_SHADER_CACHE_DISABLE", "true"))
}

// tryToReserve allocates a temporary file. Unlike a count of free blocks, that obeys quotas.
func tryToReserve(dir string, size int64) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, ".lanfall-*")
	if err != nil {
		return err
	}
	defer f.Close()
	if err := os.Remove(f.Name()); err != nil {
		return err
	}
	return unix.Fallocate(int(f.Fd()), 0, 0, size)
}
