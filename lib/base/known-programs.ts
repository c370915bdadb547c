const NAMES = `adb alembic ansible ansible-playbook ant apk apt apt-get astro awk aws az bash bat bazel bazelisk behave biome
black brew buck buf bun bundle c++ cabal cargo cat cc cdk certbot clang clang++ clang-tidy clojure cmake cmd cmp composer conan
conda coverage cp ctest curl cut cypress dart date dbt deno df diff dig dir django-admin dmesg dnf docker docker-compose
dotnet dpkg du duckdb elixir env esbuild eslint fd ffmpeg ffprobe file find findstr flake8 flask flutter fly flyctl flyway g++
gcc gcloud gdb gem get-childitem get-content get-process gh ghc git glab go gofmt golangci-lint gradle gradlew grep gsutil
gulp gunicorn gzip hadolint hatch head helm heroku hexdump hg htop http hugo ifconfig invoke-restmethod invoke-webrequest ip
isort java javac jest journalctl jq julia jupyter just karma kind knex kotlinc kubectl kustomize ldapsearch ldd lein lerna
less liquibase lldb ln ls lsof lua make mamba mariadb meson minikube mix mkdocs mocha mongo mongodump mongosh msbuild mv mvn
mvnw mypy mysql mysqladmin mysqldump nc netstat next ng nginx ninja nix nl nm nmap node nox npm npx nslookup nuget nx
objdump oc od openssl oxlint packer pacman patch pdm perl pg_dump pg_restore php phpstan phpunit ping pip pipenv pipx
playwright pnpm pod podman poetry powershell pre-commit prettier printenv prisma protoc ps psql pulumi pwd pwsh pylint
pyright pytest python rails rake readelf redis-cli rg rollup rpm rscript rspec rsync rubocop ruby ruff rustc rustup sam sbt
sbatch scala scp sed select-string semgrep seq serverless sh shellcheck sort sphinx-build sqlcmd sqlite ss ssh sshpass stack stat
strace strings stylelint svn swift systemctl tail tar task tee terraform terragrunt tofu top tox tr trc tree trivy ts-node tsc
tsx turbo twine type uname uniq unittest unzip uv uvicorn vagrant valgrind vault vercel vite vitest vue-tsc wc webpack wget
which wrangler xcodebuild xxd yarn yq yum zcat zig zip zsh zypper`;

let names: ReadonlySet<string> | undefined;

/** Whether a word in lower case is a well-known program, with or without its version: `make`, `python3.12`, `gcc-14`. */
export function isKnownProgram(word: string): boolean {
  names ??= new Set(NAMES.split(/\s/));
  return names.has(word) || names.has(word.replace(/-?\d{1,2}(?:\.\d{1,2})?$/, ''));
}
