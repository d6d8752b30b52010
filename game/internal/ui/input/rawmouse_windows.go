package input

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	user32                  = windows.NewLazySystemDLL("user32.dll")
	createWindowEx          = user32.NewProc("CreateWindowExW")
	registerRawInputDevices = user32.NewProc("RegisterRawInputDevices")
	getMessage              = user32.NewProc("GetMessageW")
	dispatchMessage         = user32.NewProc("DispatchMessageW")
	getRawInputData         = user32.NewProc("GetRawInputData")
)

// These are from winuser.h.
const (
	hwndMessage       = ^uintptr(2)
	wmInput           = 0x00ff
	ridInput          = 0x10000003
	ridevInputSink    = 0x100
	mouseMoveAbsolute = 1
	usagePageGeneric  = 1
	usageMouse        = 2
)

type rawInputDevice struct {
	usagePage, usage uint16
	flags            uint32
	target           uintptr
}

type message struct {
	window         uintptr
	kind           uint32
	wParam, lParam uintptr
	_              [4]uint32
}

type rawInput struct {
	header struct {
		kind, size     uint32
		device, wParam uintptr
	}
	flags uint16
	_     [2]uint32
	x, y  int32
	_     uint32
}

// rawMouse reads the mouse's own counts, which Ebitengine does not offer. The
// pointer is accelerated, and in one frame moves at most to the window's edge.
type rawMouse struct {
	start sync.Once
	x, y  atomic.Int64
	// relative is clear until a mouse has moved, and while a tablet or a remote
	// desktop reports positions in place of counts.
	relative atomic.Bool
}

// take returns the counts since the last call, and false if there are none to be had.
func (m *rawMouse) take() (x, y float64, ok bool) {
	m.start.Do(func() { go m.listen() })
	return float64(m.x.Swap(0)), float64(m.y.Swap(0)), m.relative.Load()
}

// listen runs a hidden window for as long as the program does. If Windows
// refuses it, the game aims with the pointer.
func (m *rawMouse) listen() {
	runtime.LockOSThread() // a window's messages go to the thread that made it
	window, _, _ := createWindowEx.Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Static"))), 0, 0, 0, 0, 0, 0, hwndMessage, 0, 0, 0)
	if window == 0 {
		return
	}
	// A hidden window never has the focus, so it must ask for input regardless.
	device := rawInputDevice{usagePageGeneric, usageMouse, ridevInputSink, window}
	if ok, _, _ := registerRawInputDevices.Call(uintptr(unsafe.Pointer(&device)), 1, unsafe.Sizeof(device)); ok == 0 {
		return
	}
	defer m.relative.Store(false)
	var msg message
	for {
		if more, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&msg)), 0, 0, 0); int32(more) <= 0 {
			return
		}
		if msg.kind == wmInput {
			m.read(msg.lParam)
		}
		_, _, _ = dispatchMessage.Call(uintptr(unsafe.Pointer(&msg))) // this frees the input
	}
}

func (m *rawMouse) read(handle uintptr) {
	var in rawInput
	size := uint32(unsafe.Sizeof(in))
	n, _, _ := getRawInputData.Call(handle, ridInput, uintptr(unsafe.Pointer(&in)), uintptr(unsafe.Pointer(&size)), unsafe.Sizeof(in.header))
	if int32(n) <= 0 || in.x == 0 && in.y == 0 {
		return
	}
	relative := in.flags&mouseMoveAbsolute == 0
	if relative {
		m.x.Add(int64(in.x))
		m.y.Add(int64(in.y))
	}
	m.relative.Store(relative)
}
