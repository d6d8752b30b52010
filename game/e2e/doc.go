// Package e2e tests the built executable: its command line, and whole evenings
// on a LAN of network namespaces. Package window beneath it tests the screens.
package e2e
