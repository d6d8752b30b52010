// Package rig gives tests of the executable what they run on: a build, a
// display, and machines that exist only as network namespaces. It needs Linux.
package rig
