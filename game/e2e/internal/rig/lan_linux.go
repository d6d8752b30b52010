package rig

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Machine is a network namespace with no route out. It has no name, so
// nothing is left of it after its test.
type Machine struct {
	// Addr is its address on the LAN.
	Addr string
	pid  string
}

// LAN returns machines that share one switch.
func LAN(t testing.TB, n int) (machines []Machine) {
	t.Helper()
	Need(t, "ip", "nsenter")
	hub := newMachine(t)
	hub.configure(t, "link add br0 type bridge", "link set br0 up")
	for i := range n {
		m := newMachine(t)
		m.Addr = fmt.Sprint("10.77.0.", i+1)
		hub.configure(t, fmt.Sprintf("link add port%d type veth peer name eth0 netns %s", i, m.pid), fmt.Sprintf("link set port%d master br0 up", i))
		// An IPv6 address would appear a second later, and Chromium drops its requests when the addresses change.
		m.configure(t, "link set eth0 addrgenmode none", "addr add "+m.Addr+"/24 brd + dev eth0", "link set eth0 up", "link set lo up")
		machines = append(machines, m)
	}
	return machines
}

// newMachine makes a namespace, which lasts as long as a process in it.
func newMachine(t testing.TB) Machine {
	t.Helper()
	holder := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(program, args...)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
		return cmd
	}
	if err := holder("true").Run(); err != nil {
		Lacking(t, "the right to make network namespaces ("+err.Error()+")")
	}
	cmd := holder("sleep", "600")
	Start(t, cmd)
	return Machine{pid: strconv.Itoa(cmd.Process.Pid)}
}

// Command runs a program on the machine.
func (m Machine) Command(program string, args ...string) *exec.Cmd {
	return exec.Command("nsenter", append([]string{"--net", "--target", m.pid, program}, args...)...)
}

func (m Machine) configure(t testing.TB, commands ...string) {
	t.Helper()
	cmd := m.Command("ip", "-batch", "-")
	cmd.Stdin = strings.NewReader(strings.Join(commands, "\n") + "\n")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}
