SHOTS ?= 10000000
BENCH ?= .
# The property tests draw the same cases in every run. RAPID_SEED=0 draws new ones.
export RAPID_SEED ?= 1

GENERATOR := internal/kernelgen
# What the caromcheck and purego tags can change.
ENGINE := ./fixed/... ./geom/... ./body/... ./collide/... ./internal/... ./world/... ./fuzz/...

.PHONY: run test format vet lint types generated unit checked purego soak bench

# Plays Ricochet against the computer, in the browser. ARGS="host --map prism" gives it other arguments.
run:
	go build -o build/ ./cmd/ricochet
	build/ricochet $(ARGS)

test: format vet lint types generated unit checked purego

format:
	@files=$$("$$(go env GOROOT)/bin/gofmt" -l .) && test -z "$$files" || { echo "gofmt would change: $$files"; exit 1; }

vet:
	go vet ./...
	go -C $(GENERATOR) vet ./...

lint:
	go -C tools build -o ../build/ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	build/golangci-lint run
	cd $(GENERATOR) && ../../build/golangci-lint run

# Checks the pages' JavaScript against its JSDoc types.
types:
	@if command -v npm >/dev/null; then cd tools/web && npm ci --silent --no-audit --no-fund && npm run check; \
	else echo "the JavaScript is not checked: install Node.js and npm"; test -z "$$CI"; fi

SUMS := find . -type f -not -path '*/node_modules/*' -not -path './.git/*' -not -path './build/*' -exec cksum {} + | sort -k 3

# Fails if go generate changes any file.
generated:
	@mkdir -p build && $(SUMS) > build/sums
	go generate ./...
	@$(SUMS) | diff build/sums - || { echo "generated code was out of date: commit the new files"; exit 1; }

unit:
	go test ./...
	go -C $(GENERATOR) test ./...

# Panics wherever a number does not fit its format.
checked:
	go test -short -tags caromcheck $(ENGINE)

purego:
	go test -short -tags purego $(ENGINE)

# Fires SHOTS bodies inside closed rooms, on all cores. None may escape.
soak:
	go test ./fuzz -v -count 1 -timeout 0 -run '^TestSoak$$' -soak $(SHOTS)

bench:
	go test -run '^$$' -bench '$(BENCH)' -benchmem ./...
