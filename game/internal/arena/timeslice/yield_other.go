//go:build !js

package timeslice

func yield() {}
