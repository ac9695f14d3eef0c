// Verifies a Highcard server with Go's sumdb/tlog and sumdb/note, which share no code with it.
//
//	verifier URL EARLIER-CHECKPOINT [GAME...]
package main

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type server string

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func require(holds bool, what string) {
	if !holds {
		log.Fatal(what)
	}
}

func (s server) get(path string) []byte {
	client := http.Client{Transport: direct}
	response := must(client.Get(string(s) + path))
	defer response.Body.Close()
	require(response.StatusCode == 200, path+": "+response.Status)
	return must(io.ReadAll(response.Body))
}

var direct = &http.Transport{}

// Go's paths have the height in them, and call the entries "data".
func (s server) tile(tile tlog.Tile) []byte {
	path := strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path())
	return s.get("/ledger/" + path)
}

func (s server) Height() int                     { return 8 }
func (s server) SaveTiles([]tlog.Tile, [][]byte) {}
func (s server) ReadTiles(tiles []tlog.Tile) (data [][]byte, err error) {
	for _, tile := range tiles {
		data = append(data, s.tile(tile))
	}
	return data, nil
}

func open(checkpoint []byte, verifier note.Verifier) tlog.Tree {
	lines := strings.Split(must(note.Open(checkpoint, note.VerifierList(verifier))).Text, "\n")
	require(len(lines) == 4 && lines[0] == verifier.Name(), "the checkpoint has other lines")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

// Grows a tree from the entries alone, and compares every tile of every level with it.
func checkTiles(s server, tree tlog.Tree) {
	var stored []tlog.Hash
	ours := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, err error) {
		for _, index := range indexes {
			hashes = append(hashes, stored[index])
		}
		return hashes, nil
	})
	for n := int64(0); n < tree.N; {
		tile := tlog.Tile{H: 8, L: -1, N: n / 256, W: 256}
		if tree.N-n < 256 {
			tile.W = int(tree.N - n)
		}
		for rest := s.tile(tile); len(rest) > 0; n++ {
			end := 2 + int(binary.BigEndian.Uint16(rest))
			stored = append(stored, must(tlog.StoredHashes(n, rest[2:end], ours))...)
			rest = rest[end:]
		}
	}
	require(must(tlog.TreeHash(tree.N, ours)) == tree.Hash, "the entries have another root")
	for _, tile := range tlog.NewTiles(8, 0, tree.N) {
		require(bytes.Equal(s.tile(tile), must(tlog.ReadTileData(tile, ours))), tile.Path())
	}
}

func checkProof(proof []byte, verifier note.Verifier) int64 {
	head, checkpoint, _ := strings.Cut(string(proof), "\n\n")
	lines := strings.Split(head, "\n")
	require(lines[0] == "c2sp.org/tlog-proof@v1", "the proof starts wrongly")
	entry := must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra ")))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	var path tlog.RecordProof
	for _, line := range lines[3:] {
		path = append(path, must(tlog.ParseHash(line)))
	}
	tree := open([]byte(checkpoint), verifier)
	return must(index, tlog.CheckRecord(path, tree.N, tree.Hash, index, tlog.RecordHash(entry)))
}

func main() {
	s := server(os.Args[1])
	verifier := must(note.NewVerifier(strings.TrimSpace(string(s.get("/ledger/vkey")))))
	tree, earlier := open(s.get("/ledger/checkpoint"), verifier), open([]byte(os.Args[2]), verifier)
	growth := must(tlog.ProveTree(tree.N, earlier.N, tlog.TileHashReader(tree, s)))
	must(true, tlog.CheckTree(growth, tree.N, tree.Hash, earlier.N, earlier.Hash))
	// The partial tiles of an earlier size are still served.
	must(tlog.TreeHash(earlier.N, tlog.TileHashReader(earlier, s)))
	if os.Getenv("EVERY_TILE") != "" {
		checkTiles(s, tree)
	}
	fmt.Print(tree.N)
	for _, game := range os.Args[3:] {
		fmt.Print(" ", checkProof(s.get("/games/"+game+"/proof.tlog-proof"), verifier))
	}
}
