package testlan

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A Host is a network namespace with no name, which goes when its test ends.
type Host struct {
	t      testing.TB
	thread int
	work   chan func()
}

// NewHost returns a machine with only a loopback interface. It needs root and iproute2.
func NewHost(t testing.TB) *Host {
	t.Helper()
	Need(t, "ip")
	h := &Host{t: t, work: make(chan func())}
	ready := make(chan error)
	go h.serve(ready)
	if err := <-ready; err != nil {
		unavailable(t, "cannot make a network namespace: "+err.Error())
	}
	t.Cleanup(func() { close(h.work) })
	h.Run("ip link set lo up")
	return h
}

// serve owns a thread in the namespace. It never unlocks, so the thread ends with it.
func (h *Host) serve(ready chan<- error) {
	runtime.LockOSThread()
	if h.thread = unix.Gettid(); h.thread == os.Getpid() { // the main thread cannot end
		defer runtime.UnlockOSThread()
		passed := make(chan error)
		go h.serve(passed)
		ready <- <-passed
		return
	}
	err := unix.Unshare(unix.CLONE_NEWNET)
	if ready <- err; err != nil {
		return
	}
	for f := range h.work {
		f()
	}
}

// Do runs f on the host. Sockets that f opens stay there, but goroutines that it starts do not.
func (h *Host) Do(f func()) {
	done := make(chan struct{})
	h.work <- func() {
		defer close(done)
		f()
	}
	<-done
}

// Run runs commands on the host, each split at its spaces, and returns what the last one printed.
func (h *Host) Run(commands ...string) string {
	h.t.Helper()
	var out []byte
	for _, command := range commands {
		var err error
		words := strings.Fields(command)
		if h.Do(func() { out, err = exec.Command(words[0], words[1:]...).CombinedOutput() }); err != nil {
			h.t.Fatalf("%s: %v\n%s", command, err, out)
		}
	}
	return string(out)
}

// Cable joins two hosts by an interface called name. They become subnet.1/24 and subnet.2/24.
func Cable(a, b *Host, name, subnet string) {
	a.t.Helper()
	a.Run(fmt.Sprintf("ip link add %s type veth peer name %[1]s netns %d", name, b.thread))
	for i, h := range []*Host{a, b} {
		h.Run(fmt.Sprintf("ip addr add %s.%d/24 brd + dev %s", subnet, i+1, name), "ip link set "+name+" up")
	}
}

// Need skips the test unless a program is installed.
func Need(t testing.TB, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		unavailable(t, program+" is not installed")
	}
}

func unavailable(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(why)
	}
	t.Skip(why)
}
