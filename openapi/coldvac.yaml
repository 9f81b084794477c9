openapi: 3.1.0
info:
  description: "VACUUM for the files of a stopped PostgreSQL cluster. The examples\
    \ work as they stand, on the bundled image `sample`."
  title: coldvac
  version: v1
servers:
- url: /
security:
- token: []
- {}
tags:
- description: What a token allows
  name: Access
- description: Policies that choose the tables which need vacuuming
  name: Autovacuum
- description: "A grid of options over one table, each run on a fresh copy"
  name: Experiments
- description: "Stopped PostgreSQL data directories, uploaded or attached in place"
  name: Images
- description: "Vacuum, verify and inspect images"
  name: Jobs
paths:
  /actuator/vacuumprogress:
    get:
      operationId: listProgress
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/ProgressRow"
          description: "One row for each table, as in pg_stat_progress_vacuum"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: List the tables that are being vacuumed
      tags:
      - Jobs
  /actuator/vacuumprogress/{jobId}:
    get:
      operationId: getJobProgress
      parameters:
      - in: path
        name: jobId
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                type: array
                items:
                  $ref: "#/components/schemas/ProgressRow"
          description: "One row for each table, as in pg_stat_progress_vacuum"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: List the tables that one job is vacuuming
      tags:
      - Jobs
  /api/v1/access:
    get:
      operationId: getAccess
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Access"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Show what the caller may do
      tags:
      - Access
  /api/v1/experiments:
    get:
      operationId: listExperiments
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ExperimentList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: List the newest 200 experiments
      tags:
      - Experiments
    post:
      description: The image itself is only read.
      operationId: startExperiment
      parameters:
      - in: header
        name: Idempotency-Key
        required: false
        schema:
          type:
          - string
          - "null"
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            examples:
              Workers and TID stores:
                description: Workers and TID stores
                value:
                  image: sample
                  database: shop
                  table: orders
                  repeats: 3
                  grid:
                    parallel:
                    - 0
                    - 1
                    tidStore:
                    - bitmap
                    - radix
            schema:
              $ref: "#/components/schemas/ExperimentRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Experiment"
          description: "With wait: the experiment has ended"
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Experiment"
          description: "The experiment, which Location names"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Start an experiment
      tags:
      - Experiments
  /api/v1/experiments/{id}:
    get:
      operationId: getExperiment
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Experiment"
          description: The experiment
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Show an experiment and its figures
      tags:
      - Experiments
  /api/v1/experiments/{id}/csv:
    get:
      operationId: getExperimentCsv
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            text/csv:
              schema:
                type: string
          description: RFC 4180 CSV
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Download an ended experiment's figures, one row for each run"
      tags:
      - Experiments
  /api/v1/images:
    get:
      operationId: listImages
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImageList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: List the images
      tags:
      - Images
    post:
      description: Jobs change its files where they lie. It may be attached before
        it is usable; the reply's `blockers` then say what is to be done. The service
        must have been started with `--coldvac.attach-roots`.
      operationId: attachImage
      requestBody:
        content:
          application/json:
            example:
              name: main
              path: /var/lib/postgresql/18/main
            schema:
              $ref: "#/components/schemas/AttachRequest"
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Image"
          description: The new image
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Attach a data directory in place
      tags:
      - Images
  /api/v1/images/{name}:
    delete:
      description: An attached directory stays as it is. The reply is 409 while a
        job needs the image.
      operationId: deleteImage
      parameters:
      - example: backup
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Delete a stored image, or detach an attached one"
      tags:
      - Images
    get:
      operationId: getImage
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Image"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Show an image's version, state, XID ages, horizon and blockers"
      tags:
      - Images
    put:
      description: "tar, tar.gz, tar.zst, tar.lz4, tar.bz2 or zip, told by content.\
        \ The data directory may lie at any depth. The archives of `pg_basebackup\
        \ -Ft` can come inside one archive, as the files of one form, or base.tar\
        \ first and the others as parts. To try it, download the sample and pick that\
        \ file."
      operationId: uploadImage
      parameters:
      - example: backup
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Have PostgreSQL recover it, if it needs that"
        in: query
        name: recover
        required: false
        schema:
          type: boolean
          default: false
      - description: "Take the place of a stored image of this name, in one step"
        in: query
        name: replace
        required: false
        schema:
          type: boolean
          default: false
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "201":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Image"
          description: "The new image, with its blockers if it is not usable yet"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Store an archive of a data directory as an image
      tags:
      - Images
  /api/v1/images/{name}/archive:
    get:
      description: "It keeps modes, owners and empty directories, and holds the WAL\
        \ and the tablespaces, so PostgreSQL starts on it. The reply is 409 while\
        \ a job writes to the image."
      operationId: downloadImage
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: compression
        required: false
        schema:
          type: string
          default: none
          enum:
          - none
          - gzip
          - zstd
      responses:
        "200":
          content:
            application/x-tar:
              schema:
                type: string
                format: binary
          description: The data directory
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Download an image as a tar archive
      tags:
      - Images
  /api/v1/images/{name}/archive/link:
    post:
      description: "For a browser. The link works once, within a minute. What would\
        \ refuse the download now refuses this request."
      operationId: createDownloadLink
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - in: query
        name: compression
        required: false
        schema:
          type: string
          default: none
          enum:
          - none
          - gzip
          - zstd
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/DownloadLink"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Get a link that downloads an image without a token
      tags:
      - Images
  /api/v1/images/{name}/parts/{file}:
    put:
      operationId: uploadImagePart
      parameters:
      - example: backup
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: The name that pg_basebackup gave it
        example: pg_wal.tar
        in: path
        name: file
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/octet-stream:
            schema:
              type: string
              format: binary
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Image"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Add pg_wal.tar or a tablespace's archive to a stored base backup
      tags:
      - Images
  /api/v1/images/{name}/policy:
    delete:
      description: Jobs that it has queued stay.
      operationId: deletePolicy
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Take an image's policy away
      tags:
      - Autovacuum
    get:
      operationId: getPolicy
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImagePolicy"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Show an image's policy, its last job and its next run"
      tags:
      - Autovacuum
    put:
      description: "Unless `onArrival` is false, its first job is queued at once."
      operationId: setPolicy
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            examples:
              Now and every night:
                description: Now and every night
                value:
                  schedule: 30 2 * * *
                  vacuumScaleFactor: 0.1
                  options:
                    maxBytesPerSecond: 200MB
            schema:
              $ref: "#/components/schemas/Policy"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/ImagePolicy"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Give an image a policy
      tags:
      - Autovacuum
  /api/v1/images/{name}/policy/plan:
    get:
      description: Samples every table and writes nothing. An image without a policy
        is judged by the defaults.
      operationId: explainPolicy
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: By default every database
        in: query
        name: database
        required: false
        schema:
          type:
          - string
          - "null"
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/PolicyPlan"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Explain why each table would or would not be chosen now
      tags:
      - Autovacuum
  /api/v1/images/{name}/policy/run:
    post:
      description: An image without a policy is judged by the defaults.
      operationId: runPolicy
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: "With wait: the job has ended, and its state says how"
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: "The job, which Location names"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Run an image's policy now
      tags:
      - Autovacuum
  /api/v1/images/{name}/recover:
    post:
      description: "Replies when it is done, and at once for an image that needs no\
        \ recovery. An upload takes its version's programs in `coldvac.recovery.binaries`.\
        \ A job with `\"recover\": true` does the same without a connection being\
        \ held open."
      operationId: recoverImage
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Image"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Have PostgreSQL recover a crashed cluster, a backup or a standby"
      tags:
      - Images
  /api/v1/images/{name}/relations:
    get:
      operationId: listRelations
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: By default every database
        example: shop
        in: query
        name: database
        required: false
        schema:
          type:
          - string
          - "null"
      - description: Include the system catalogs
        in: query
        name: system
        required: false
        schema:
          type: boolean
          default: false
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/RelationList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "List an image's tables with their sizes, ages and indexes"
      tags:
      - Images
  /api/v1/images/{name}/slice:
    get:
      description: A slice can be uploaded and vacuumed like any image. `coldvac apply`
        puts the result back.
      operationId: downloadSlice
      parameters:
      - example: sample
        in: path
        name: name
        required: true
        schema:
          type: string
      - description: Needed where several databases have the table
        example: shop
        in: query
        name: database
        required: false
        schema:
          type:
          - string
          - "null"
      - in: query
        name: compression
        required: false
        schema:
          type: string
          default: none
          enum:
          - none
          - gzip
          - zstd
      - description: An SQL name. Repeat the parameter for several tables.
        example: orders
        in: query
        name: table
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            application/x-tar:
              schema:
                type: string
                format: binary
          description: The slice
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Download some tables of an image as a slice
      tags:
      - Images
  /api/v1/jobs:
    get:
      operationId: listJobs
      parameters:
      - description: "One or more, as in queued,running"
        in: query
        name: state
        schema:
          type: string
      - in: query
        name: image
        schema:
          type: string
      - in: query
        name: type
        schema:
          type: string
      - description: manual or autovacuum
        in: query
        name: startedBy
        schema:
          type: string
      - in: query
        name: dryRun
        schema:
          type: boolean
      - in: query
        name: full
        schema:
          type: boolean
      - in: query
        name: page
        schema:
          type: integer
          default: 0
      - in: query
        name: size
        schema:
          type: integer
          default: 50
          maximum: 1000
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/JobList"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "List jobs, newest first"
      tags:
      - Jobs
    post:
      operationId: submitJob
      parameters:
      - description: A repeat with the same key gets the first request's job
        in: header
        name: Idempotency-Key
        required: false
        schema:
          type:
          - string
          - "null"
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      requestBody:
        content:
          application/json:
            examples:
              Dry run of a database:
                description: Dry run of a database
                value:
                  image: sample
                  database: shop
                  options:
                    dryRun: true
              Freeze the whole image:
                description: Freeze the whole image
                value:
                  image: sample
                  options:
                    freeze: true
                  priority: 10
                  deadline: 30min
              Inspect:
                description: Inspect
                value:
                  type: inspect
                  image: sample
                  database: shop
                  tables:
                  - orders
              Slow enough to watch:
                description: Slow enough to watch
                value:
                  image: sample
                  database: shop
                  tables:
                  - orders
                  options:
                    disablePageSkipping: true
                    maxBytesPerSecond: 256kB
              Vacuum one table:
                description: Vacuum one table
                value:
                  image: sample
                  database: shop
                  tables:
                  - orders
              Verify:
                description: Verify
                value:
                  type: verify
                  image: sample
                  database: shop
            schema:
              $ref: "#/components/schemas/JobRequest"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: "With wait: the job has ended, and its state says how"
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: "The job, which Location names"
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Submit a job
      tags:
      - Jobs
  /api/v1/jobs/{id}:
    get:
      operationId: getJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: The job
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Show a job
      tags:
      - Jobs
    patch:
      operationId: changeJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      requestBody:
        content:
          application/json:
            examples:
              Throttle and workers:
                description: Throttle and workers
                value:
                  options:
                    maxBytesPerSecond: 50MB
                    parallel: 1
            schema:
              $ref: "#/components/schemas/JobPatch"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Retune a queued or running job
      tags:
      - Jobs
  /api/v1/jobs/{id}/cancel:
    post:
      description: A running job stops at a batch boundary and keeps its finished
        work.
      operationId: cancelJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: The job has ended
        "202":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Job"
          description: The job has been told to stop
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Cancel a job
      tags:
      - Jobs
  /api/v1/jobs/{id}/csv:
    get:
      operationId: getBloatCsv
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            text/csv:
              schema:
                type: string
          description: RFC 4180 CSV
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: "Download an ended inspection's bloat report, one row for each table"
      tags:
      - Jobs
  /api/v1/jobs/{id}/events:
    get:
      description: "A `progress` event whenever the job changes, then one `end` event.\
        \ The data of each is the job."
      operationId: followJob
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      responses:
        "200":
          content:
            text/event-stream:
              schema:
                type: string
          description: The stream
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Follow a job
      tags:
      - Jobs
  /api/v1/jobs/{id}/report:
    get:
      description: "For a vacuum, text shaped like VACUUM VERBOSE."
      operationId: getJobReport
      parameters:
      - in: path
        name: id
        required: true
        schema:
          type: string
      - description: "Hold the reply until the job ends: true, or the longest time\
          \ to wait, such as 30s or 5min"
        in: query
        name: wait
        schema:
          type: string
      - description: "Wait, and answer with the job's error unless it has succeeded"
        in: query
        name: fail
        schema:
          type: boolean
      responses:
        "200":
          content:
            text/plain:
              schema:
                type: string
          description: The report
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Show an ended job's report
      tags:
      - Jobs
  /api/v1/policy:
    delete:
      operationId: deleteNewImagePolicy
      responses:
        "204":
          description: No Content
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Give new images no policy
      tags:
      - Autovacuum
    get:
      operationId: getNewImagePolicy
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewImagePolicy"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Show the policy that each new image gets
      tags:
      - Autovacuum
    put:
      description: "It is copied to every image that is uploaded, attached or recovered\
        \ from now on and has none."
      operationId: setNewImagePolicy
      requestBody:
        content:
          application/json:
            examples:
              Only report:
                description: Only report
                value:
                  options:
                    dryRun: true
            schema:
              $ref: "#/components/schemas/Policy"
        required: true
      responses:
        "200":
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/NewImagePolicy"
          description: OK
        default:
          content:
            application/problem+json:
              schema:
                $ref: "#/components/schemas/Problem"
          description: An RFC 9457 problem document. A 429 or 503 comes with Retry-After
      summary: Set the policy that each new image gets
      tags:
      - Autovacuum
components:
  schemas:
    Access:
      type: object
      properties:
        permission:
          type: string
          enum:
          - read
          - operate
        tokens:
          type: boolean
          description: Whether the service asks for tokens
      required:
      - permission
      - tokens
    AnalyzeResult:
      type: object
      properties:
        elapsedMillis:
          type: number
          format: double
        indexes:
          type: integer
          format: int32
        tables:
          type: integer
          format: int32
        walBytes:
          type:
          - integer
          - "null"
          format: int64
      required:
      - elapsedMillis
      - indexes
      - tables
    AttachRequest:
      type: object
      properties:
        links:
          type:
          - object
          - "null"
          additionalProperties:
            type: string
          description: "Where the files behind a link really are, under an attach\
            \ root too. A key is pg_wal, a tablespace's OID or the link's own target."
        name:
          type: string
        path:
          type: string
          description: A data directory under one of coldvac.attach-roots
        recover:
          type: boolean
          description: "Have PostgreSQL recover it, if it has crashed or is a backup\
            \ or a standby"
      required:
      - name
      - path
    AutovacuumSummary:
      type: object
      properties:
        chosen:
          type: array
          items:
            $ref: "#/components/schemas/Decision"
        dryRun:
          type: boolean
        io:
          $ref: "#/components/schemas/IoSummary"
        relations:
          type: array
          items:
            $ref: "#/components/schemas/RelationResult"
        tablesConsidered:
          type: integer
          format: int32
        todo:
          type: array
          items:
            $ref: "#/components/schemas/Todo"
        type:
          type: string
          enum:
          - autovacuum
      required:
      - chosen
      - dryRun
      - io
      - relations
      - tablesConsidered
      - todo
      - type
    Bloat:
      type: object
      properties:
        advice:
          type: string
        bytes:
          type: integer
          format: int64
        database:
          type: string
        deadBytes:
          type: integer
          format: int64
        deadItems:
          type: integer
          format: int64
        deadTuples:
          type: integer
          format: int64
        freeBytes:
          type: integer
          format: int64
        indexBytes:
          type: integer
          format: int64
        indexPackedBytes:
          type: integer
          format: int64
        indexes:
          type: array
          items:
            $ref: "#/components/schemas/IndexBloat"
        liveTuples:
          type: integer
          format: int64
        multiXactAge:
          type: integer
          format: int32
        name:
          type: string
        packedBytes:
          type: integer
          format: int64
        reclaimableBytes:
          type: integer
          format: int64
        sql:
          type: array
          items:
            type: string
        tableBytes:
          type: integer
          format: int64
        tablePackedBytes:
          type: integer
          format: int64
        toastBytes:
          type: integer
          format: int64
        toastPackedBytes:
          type: integer
          format: int64
        vacuumFlags:
          type:
          - array
          - "null"
          items:
            type: string
        xidAge:
          type: integer
          format: int32
      required:
      - advice
      - bytes
      - database
      - deadBytes
      - deadItems
      - deadTuples
      - freeBytes
      - indexBytes
      - indexPackedBytes
      - indexes
      - liveTuples
      - multiXactAge
      - name
      - packedBytes
      - reclaimableBytes
      - sql
      - tableBytes
      - tablePackedBytes
      - toastBytes
      - toastPackedBytes
      - xidAge
    Blocker:
      type: object
      properties:
        code:
          type: string
        detail:
          type: string
      required:
      - code
      - detail
    Cell:
      type: object
      properties:
        median:
          $ref: "#/components/schemas/Measurement"
        options:
          type: object
          additionalProperties: {}
        runs:
          type: array
          items:
            $ref: "#/components/schemas/Measurement"
      required:
      - median
      - options
      - runs
    Database:
      type: object
      properties:
        allowsConnections:
          type: boolean
        multiXactAge:
          type: integer
          format: int32
        name:
          type: string
        oid:
          type: integer
          format: int64
        xidAge:
          type: integer
          format: int32
      required:
      - allowsConnections
      - multiXactAge
      - name
      - oid
      - xidAge
    DatabaseFigures:
      type: object
      properties:
        multiXactAge:
          type: integer
          format: int32
        name:
          type: string
        xidAge:
          type: integer
          format: int32
      required:
      - multiXactAge
      - name
      - xidAge
    Decision:
      type: object
      properties:
        chosen:
          type: boolean
        database:
          type: string
        explanation:
          type: string
        freezeMaxAge:
          type: integer
          format: int64
        multixactAge:
          type: integer
          format: int32
        multixactFreezeMaxAge:
          type: integer
          format: int64
        oid:
          type: integer
          format: int64
        reason:
          type: string
          enum:
          - xid_age
          - multixact_age
          - dead_tuples
          - below_thresholds
          - disabled
          - unreadable
        sample:
          anyOf:
          - $ref: "#/components/schemas/Sample"
          - type: "null"
        table:
          type: string
        urgency:
          type: number
          format: double
        xidAge:
          type: integer
          format: int32
      required:
      - chosen
      - database
      - explanation
      - freezeMaxAge
      - multixactAge
      - multixactFreezeMaxAge
      - oid
      - reason
      - table
      - urgency
      - xidAge
    DownloadLink:
      type: object
      properties:
        url:
          type: string
          description: "A path on this service, with its query"
      required:
      - url
    Experiment:
      type: object
      properties:
        cells:
          type: array
          description: "Empty until it ends, and in lists"
          items:
            $ref: "#/components/schemas/Cell"
        createdAt:
          type: string
          format: date-time
        database:
          type:
          - string
          - "null"
        error:
          anyOf:
          - $ref: "#/components/schemas/Problem"
          - type: "null"
        grid:
          type: object
          additionalProperties:
            type: array
            items: {}
        id:
          type: string
          description: Also the id of its job
        image:
          type: string
        options:
          type: object
          additionalProperties: {}
        percent:
          type: number
          format: double
        repeats:
          type: integer
          format: int32
        state:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        table:
          type: string
      required:
      - cells
      - createdAt
      - grid
      - id
      - image
      - options
      - percent
      - repeats
      - state
      - table
    ExperimentList:
      type: object
      properties:
        experiments:
          type: array
          items:
            $ref: "#/components/schemas/Experiment"
        total:
          type: integer
          format: int64
      required:
      - experiments
      - total
    ExperimentRequest:
      type: object
      properties:
        database:
          type:
          - string
          - "null"
        grid:
          type: object
          additionalProperties: {}
          description: "Lists of values, by job option or by batchLookup, ioLatency\
            \ or tidStore. Each combination is a cell."
        image:
          type: string
        options:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: What all cells have in common; the same names as in the grid
        repeats:
          type:
          - integer
          - "null"
          format: int32
          default: 3
          description: Runs of each cell
          maximum: 25
          minimum: 1
        table:
          type: string
          description: An SQL name
      required:
      - grid
      - image
      - table
    ExperimentResult:
      type: object
      properties:
        cells:
          type: array
          items:
            $ref: "#/components/schemas/Cell"
        type:
          type: string
          enum:
          - experiment
      required:
      - cells
      - type
    Finding:
      type: object
      properties:
        block:
          type:
          - integer
          - "null"
          format: int64
        database:
          type:
          - string
          - "null"
        file:
          type:
          - string
          - "null"
        item:
          type:
          - integer
          - "null"
          format: int32
        message:
          type: string
        relation:
          type:
          - string
          - "null"
        type:
          type: string
          enum:
          - FILE
          - CATALOG
          - CHECKSUM
          - PAGE_STRUCTURE
          - HOT_CHAIN
          - TRANSACTION_ID
          - VISIBILITY_MAP
          - INDEX_STRUCTURE
          - INDEX_ENTRY
      required:
      - message
      - type
    HeapMap:
      type: object
      properties:
        blocksPerCell:
          type: integer
          format: int32
        deadBefore:
          type: array
          items:
            type: integer
            format: int32
        freeAfter:
          type: array
          items:
            type: integer
            format: int32
        freeBefore:
          type: array
          items:
            type: integer
            format: int32
      required:
      - blocksPerCell
      - deadBefore
      - freeAfter
      - freeBefore
    Horizon:
      type: object
      properties:
        age:
          type: integer
          format: int32
        catalogXid:
          type: integer
          format: int64
        heldBackBy:
          type: array
          items:
            type: string
        xid:
          type: integer
          format: int64
      required:
      - age
      - catalogXid
      - heldBackBy
      - xid
    HorizonFigures:
      type: object
      properties:
        catalogXidAge:
          type: integer
          format: int32
        heldBackBy:
          type: array
          items:
            type: string
        nextXid:
          type: integer
          format: int64
        xidAge:
          type: integer
          format: int32
      required:
      - catalogXidAge
      - heldBackBy
      - nextXid
      - xidAge
    Image:
      type: object
      properties:
        blockers:
          type: array
          description: "Why no job can run, each with the way out"
          items:
            $ref: "#/components/schemas/Blocker"
        checksums:
          type:
          - boolean
          - "null"
        createdAt:
          type: string
          format: date-time
        databases:
          type: array
          description: Empty where the catalogs cannot be trusted yet
          items:
            $ref: "#/components/schemas/Database"
        horizon:
          anyOf:
          - $ref: "#/components/schemas/Horizon"
          - type: "null"
        kind:
          type: string
          enum:
          - stored
          - attached
        links:
          type: object
          additionalProperties:
            type: string
          description: An attached image's link mappings
        measurement:
          anyOf:
          - $ref: "#/components/schemas/LastMeasurement"
          - type: "null"
          description: "Only where one image is shown, and null until it has been\
            \ inspected whole"
        missingArchives:
          type: array
          description: "What an uploaded base backup needs before it can be recovered,\
            \ such as pg_wal.tar"
          items:
            type: string
        multiXactAge:
          type:
          - integer
          - "null"
          format: int32
        name:
          type: string
          example: sample
        nextXid:
          type:
          - integer
          - "null"
          format: int64
          description: "With its epoch, as pg_current_xact_id() gives it"
        path:
          type:
          - string
          - "null"
          description: An attached image's data directory
        slice:
          type: boolean
          description: Whether it holds only some tables of its cluster
        state:
          type: string
          description: '`fenced` while a job writes to it'
          enum:
          - stopped
          - running
          - crashed
          - base_backup
          - standby
          - fenced
          - unsupported
          - not_a_cluster
        systemIdentifier:
          type:
          - string
          - "null"
        usable:
          type: boolean
          description: Whether it has no blockers
        version:
          type:
          - integer
          - "null"
          format: int32
          description: PostgreSQL's major version
          example: 18
        warnings:
          type: array
          items:
            type: string
        xidAge:
          type:
          - integer
          - "null"
          format: int32
          description: "Of the oldest database. PostgreSQL stops writing shortly before\
            \ 2,147,483,648."
      required:
      - blockers
      - createdAt
      - databases
      - kind
      - links
      - missingArchives
      - name
      - slice
      - state
      - usable
      - warnings
    ImageList:
      type: object
      properties:
        images:
          type: array
          items:
            $ref: "#/components/schemas/Image"
      required:
      - images
    ImagePolicy:
      type: object
      properties:
        image:
          type: string
        lastJobId:
          type:
          - string
          - "null"
        lastRefusal:
          type:
          - string
          - "null"
          description: Why the last run that was due got no job
        nextRunAt:
          type:
          - string
          - "null"
          format: date-time
        policy:
          $ref: "#/components/schemas/Policy"
      required:
      - image
      - policy
    IndexBloat:
      type: object
      properties:
        bytes:
          type: integer
          format: int64
        method:
          type: string
        name:
          type: string
        packedBytes:
          type: integer
          format: int64
        rough:
          type: boolean
      required:
      - bytes
      - method
      - name
      - packedBytes
      - rough
    IndexBlocks:
      type: object
      properties:
        blocks_done:
          type: integer
          format: int64
        blocks_total:
          type: integer
          format: int64
        name:
          type: string
      required:
      - blocks_done
      - blocks_total
      - name
    IndexFigures:
      type: object
      properties:
        figures:
          type: object
          additionalProperties:
            type: number
        method:
          type: string
        name:
          type: string
        valid:
          type: boolean
      required:
      - figures
      - method
      - name
      - valid
    IndexResult:
      type: object
      properties:
        method:
          type: string
        name:
          type: string
        pages:
          type: integer
          format: int64
        pagesDeleted:
          type: integer
          format: int64
        pagesNewlyDeleted:
          type: integer
          format: int64
        pagesReusable:
          type: integer
          format: int64
        tuplesRemaining:
          type: integer
          format: int64
        tuplesRemoved:
          type: integer
          format: int64
      required:
      - method
      - name
      - pages
      - pagesDeleted
      - pagesNewlyDeleted
      - pagesReusable
      - tuplesRemaining
      - tuplesRemoved
    InspectSummary:
      type: object
      properties:
        bloat:
          type: array
          items:
            $ref: "#/components/schemas/Bloat"
        databases:
          type: array
          items:
            $ref: "#/components/schemas/DatabaseFigures"
        elapsedMillis:
          type: number
          format: double
        horizon:
          $ref: "#/components/schemas/HorizonFigures"
        io:
          $ref: "#/components/schemas/IoSummary"
        multiXactMembers:
          anyOf:
          - $ref: "#/components/schemas/MemberSpace"
          - type: "null"
        relations:
          type: array
          items:
            $ref: "#/components/schemas/TableFigures"
        type:
          type: string
          enum:
          - inspect
      required:
      - bloat
      - databases
      - elapsedMillis
      - horizon
      - io
      - relations
      - type
    IoSummary:
      type: object
      properties:
        bytesRead:
          type: integer
          format: int64
        bytesWritten:
          type: integer
          format: int64
        delayMillis:
          type: number
          format: double
        journalBytes:
          type: integer
          format: int64
        readWaitMillis:
          type: number
          format: double
        reads:
          type: integer
          format: int64
        syncs:
          type: integer
          format: int64
        walBytes:
          type: integer
          format: int64
        writeWaitMillis:
          type: number
          format: double
        writes:
          type: integer
          format: int64
      required:
      - bytesRead
      - bytesWritten
      - delayMillis
      - journalBytes
      - readWaitMillis
      - reads
      - syncs
      - walBytes
      - writeWaitMillis
      - writes
    Job:
      type: object
      properties:
        attempts:
          type: integer
          format: int32
          description: More than 1 if the job was interrupted and run again
        cancelRequested:
          type: boolean
        createdAt:
          type: string
          format: date-time
        database:
          type:
          - string
          - "null"
        deadline:
          type:
          - string
          - "null"
          format: date-time
        error:
          anyOf:
          - $ref: "#/components/schemas/Problem"
          - type: "null"
        excludeSchemas:
          type: array
          items:
            type: string
        finishedAt:
          type:
          - string
          - "null"
          format: date-time
        id:
          type: string
        image:
          type: string
        options:
          $ref: "#/components/schemas/JobOptions"
        priority:
          type: integer
          format: int32
        progress:
          $ref: "#/components/schemas/JobProgress"
        recover:
          type: boolean
        replica:
          type:
          - string
          - "null"
          description: "The replica that runs the job, or ended it"
        result:
          anyOf:
          - $ref: "#/components/schemas/JobResult"
          - type: "null"
          description: "By the job's type. Null until the job ends, and in lists"
        schemas:
          type: array
          items:
            type: string
        startedAt:
          type:
          - string
          - "null"
          format: date-time
        startedBy:
          type: string
          enum:
          - manual
          - autovacuum
        state:
          type: string
          enum:
          - queued
          - running
          - succeeded
          - failed
          - cancelled
        tables:
          type: array
          items:
            type: string
        type:
          $ref: "#/components/schemas/JobType"
        waitingFor:
          type:
          - string
          - "null"
          description: Why a queued job could not start when its turn came
        warnings:
          type: array
          items:
            type: string
      required:
      - attempts
      - cancelRequested
      - createdAt
      - excludeSchemas
      - id
      - image
      - options
      - priority
      - progress
      - recover
      - schemas
      - startedBy
      - state
      - tables
      - type
      - warnings
    JobList:
      type: object
      properties:
        jobs:
          type: array
          items:
            $ref: "#/components/schemas/Job"
        page:
          type: integer
          format: int32
        size:
          type: integer
          format: int32
        total:
          type: integer
          format: int64
          description: Matches on all pages
      required:
      - jobs
      - page
      - size
      - total
    JobOptions:
      type: object
      description: Names may also be in snake_case or PostgreSQL's spelling
      properties:
        analyze:
          type: boolean
          description: "Then have PostgreSQL gather planner statistics, merge GIN\
            \ pending lists and summarize BRIN ranges. This runs the cluster's own\
            \ functions. Default: false. Takes true, false, on or off."
        bufferUsageLimit:
          type: string
          description: "Memory for pages on their way in and out. Default, and 0:\
            \ 64MB. Takes 0 or from 128kB to 16GB (a bare number is in kB)."
        chunkBlocks:
          type: integer
          description: "Blocks that a worker claims at once. Default: 0, which picks\
            \ from the relation's size. Takes a whole number from 0 to 16777216."
        costDelay:
          type: string
          description: "The time that costLimit is worth; 0 is no cost limit. Default:\
            \ 0, or 2ms if costLimit is set. Takes 0 or from 1us to 100ms (a bare\
            \ number is in ms)."
        costLimit:
          type: integer
          description: "Page cost allowed in each costDelay: 2 for a page read, 20\
            \ for a page dirtied. Default: 200. Takes a whole number from 1 to 10000."
        disablePageSkipping:
          type: boolean
          description: "Scan every page, whatever the visibility map says. Default:\
            \ false. Takes true, false, on or off."
        dryRun:
          type: boolean
          description: "Report what would happen and write nothing. Default: false.\
            \ Takes true, false, on or off."
        failsafe:
          type: boolean
          description: "Near wraparound, drop the throttle, index vacuuming and truncation.\
            \ Default: true. Takes true, false, on or off."
        freeze:
          type: boolean
          description: "Freeze every tuple that can be frozen. Default: false. Takes\
            \ true, false, on or off."
        full:
          type: boolean
          description: "Shrink tables and indexes in place, as VACUUM FULL would.\
            \ It implies freeze, and a logged table needs wal none unless wal_level\
            \ is minimal. Default: false. Takes true, false, on or off."
        heapVacuumWorkers:
          type: integer
          description: "Workers beside the leader in the phase \"vacuuming heap\"\
            . Default: 0. Takes a whole number from 0 to 1024."
        ignoreInconsistency:
          type: boolean
          description: "Go on although the WAL was reset or a file is from a later\
            \ moment than the rest. Committed rows can be lost. Default: false. Takes\
            \ true, false, on or off."
        indexCleanup:
          type: string
          description: "Whether to vacuum the indexes. Default: the table's vacuum_index_cleanup,\
            \ else auto. Takes auto, on or off."
          enum:
          - auto
          - "on"
          - "off"
        ioCombineLimit:
          type: string
          description: "The largest single read. Default: 512kB, which is also the\
            \ most that is used. Takes from 8kB to 1MB (a bare number is in blocks)."
        ioConcurrency:
          type: integer
          description: "Most reads in flight for one relation; 0 and 1 read synchronously.\
            \ Default: 16. Takes a whole number from 0 to 1000."
        maintenanceWorkMem:
          type: string
          description: "The limit of the dead-TID store. Default: 1GB. Takes from\
            \ 64kB to 2TB (a bare number is in kB)."
        maxBytesPerSecond:
          type: string
          description: "The limit on pages read plus pages dirtied, in bytes. Default:\
            \ 0, no limit. Takes 0 or from 8kB to 1TB (a bare number is in B)."
        parallel:
          type: integer
          description: "Workers beside the leader; 0 is serial. Default: from the\
            \ cores and the worker budget. Takes a whole number from 0 to 1024."
        processToast:
          type: boolean
          description: "Vacuum each table's TOAST table too. Default: true. Takes\
            \ true, false, on or off."
        tableParallel:
          type: object
          description: "A cap on parallel for single tables, by SQL name; 0 is serial.\
            \ Default: the table's parallel_workers. Takes an object of at most 1000\
            \ table names and worker counts, such as {\"orders\": 0}."
        truncate:
          type: boolean
          description: "Cut empty pages off the end of the table. Default: the table's\
            \ vacuum_truncate, else true. Takes true, false, on or off."
        wal:
          type: string
          description: "full logs the changes. With none, standbys, archive recovery\
            \ and incremental backups stop at the job. Default: full. Takes full or\
            \ none."
          enum:
          - full
          - none
    JobPatch:
      type: object
      properties:
        options:
          type:
          - object
          - "null"
          additionalProperties: {}
          description: "Any of costDelay, costLimit, maxBytesPerSecond and parallel.\
            \ Null restores the default"
        priority:
          type:
          - integer
          - "null"
          format: int32
          maximum: 1000
          minimum: -1000
    JobProgress:
      type: object
      properties:
        etaSeconds:
          type:
          - number
          - "null"
          format: double
        percent:
          type: number
          format: double
        phase:
          type:
          - string
          - "null"
        tables:
          type: array
          items:
            $ref: "#/components/schemas/ProgressRow"
        tablesDone:
          type: integer
          format: int32
        tablesTotal:
          type: integer
          format: int32
      required:
      - percent
      - tables
      - tablesDone
      - tablesTotal
    JobRequest:
      type: object
      properties:
        database:
          type:
          - string
          - "null"
          description: "Without it and without tables, the whole image"
        deadline:
          type:
          - string
          - "null"
          description: "When to stop: a duration from now, such as 30min, or a time\
            \ with its zone"
        excludeSchemas:
          type:
          - array
          - "null"
          description: "For a vacuum: no tables in these schemas"
          items:
            type: string
        image:
          type: string
        options:
          anyOf:
          - $ref: "#/components/schemas/JobOptions"
          - type: "null"
        priority:
          type: integer
          format: int32
          description: Higher runs first
          maximum: 1000
          minimum: -1000
        recover:
          type: boolean
          description: "First have PostgreSQL recover a crashed cluster, a backup\
            \ or a standby"
        schemas:
          type:
          - array
          - "null"
          description: "For a vacuum: only tables in these schemas"
          items:
            type: string
        tables:
          type:
          - array
          - "null"
          description: "Names as in SQL. Without them, the whole database"
          items:
            type: string
        type:
          type:
          - string
          - "null"
          default: vacuum
          enum:
          - vacuum
          - verify
          - inspect
      required:
      - image
    JobResult:
      discriminator:
        mapping:
          autovacuum: "#/components/schemas/AutovacuumSummary"
          experiment: "#/components/schemas/ExperimentResult"
          inspect: "#/components/schemas/InspectSummary"
          vacuum: "#/components/schemas/VacuumSummary"
          verify: "#/components/schemas/VerifyResult"
        propertyName: type
      oneOf:
      - $ref: "#/components/schemas/AutovacuumSummary"
      - $ref: "#/components/schemas/ExperimentResult"
      - $ref: "#/components/schemas/InspectSummary"
      - $ref: "#/components/schemas/VacuumSummary"
      - $ref: "#/components/schemas/VerifyResult"
    JobType:
      type: string
      enum:
      - autovacuum
      - experiment
      - inspect
      - vacuum
      - verify
    LastMeasurement:
      type: object
      properties:
        jobId:
          type: string
          description: The job whose result has the figures
        measuredAt:
          type: string
          format: date-time
        outdated:
          type: boolean
          description: "Whether a job, a recovery or a server has written to the image\
            \ since"
      required:
      - jobId
      - measuredAt
      - outdated
    Measurement:
      type: object
      properties:
        indexRounds:
          type: integer
          format: int32
        io:
          $ref: "#/components/schemas/IoSummary"
        lockWaitMillis:
          type: number
          format: double
        maxDeadTupleBytes:
          type: integer
          format: int64
        pagesChanged:
          type: integer
          format: int64
        phaseMillis:
          type: object
          additionalProperties:
            type: number
            format: double
        totalMillis:
          type: number
          format: double
        tuplesRemoved:
          type: integer
          format: int64
        workersLaunched:
          type: integer
          format: int32
      required:
      - indexRounds
      - io
      - lockWaitMillis
      - maxDeadTupleBytes
      - pagesChanged
      - phaseMillis
      - totalMillis
      - tuplesRemoved
      - workersLaunched
    MemberSpace:
      type: object
      properties:
        percent:
          type: number
          format: double
        used:
          type: integer
          format: int64
      required:
      - percent
      - used
    NewImagePolicy:
      type: object
      properties:
        policy:
          $ref: "#/components/schemas/Policy"
      required:
      - policy
    Policy:
      type: object
      properties:
        enabled:
          type: boolean
          description: "False pauses the policy. Default: true."
        freezeMaxAge:
          type: integer
          description: "As autovacuum_freeze_max_age. Default: the cluster's own setting."
        multixactFreezeMaxAge:
          type: integer
          description: "As autovacuum_multixact_freeze_max_age. Default: the cluster's\
            \ own setting."
        onArrival:
          type: boolean
          description: "Run when the image gets the policy, and again after it has\
            \ been recovered. Default: true."
        options:
          $ref: "#/components/schemas/JobOptions"
        priority:
          type: integer
          description: "The priority of the policy's jobs. Default: 0."
        sampleBlocks:
          type: integer
          description: "Pages read of each table to count dead tuples. Default: 1000."
        schedule:
          type: string
          description: "An interval such as 6h, or a cron expression in UTC. Default:\
            \ none."
        vacuumMaxThreshold:
          type: integer
          description: "As autovacuum_vacuum_max_threshold. Default: the cluster's\
            \ own setting."
        vacuumScaleFactor:
          type: number
          description: "As autovacuum_vacuum_scale_factor. Default: the cluster's\
            \ own setting."
        vacuumThreshold:
          type: integer
          description: "As autovacuum_vacuum_threshold. Default: the cluster's own\
            \ setting."
    PolicyPlan:
      type: object
      properties:
        chosen:
          type: integer
          format: int32
        tables:
          type: array
          description: Most urgent first
          items:
            $ref: "#/components/schemas/Decision"
        warnings:
          type: array
          items:
            type: string
      required:
      - chosen
      - tables
      - warnings
    Problem:
      type: object
      properties:
        block:
          type:
          - integer
          - "null"
          format: int64
        code:
          type: string
          description: "Stable, for programs"
          enum:
          - ambiguous_name
          - analyze_failed
          - analyze_unavailable
          - base_backup
          - cancelled
          - checksum_mismatch
          - corrupt_catalog
          - corrupt_file
          - corrupt_page
          - database_not_found
          - deadline_exceeded
          - disk_full
          - forbidden
          - future_page
          - hard_linked_file
          - idempotency_conflict
          - image_busy
          - image_changed
          - image_exists
          - image_in_use
          - image_not_found
          - internal_error
          - invalid_archive
          - invalid_name
          - invalid_option
          - invalid_request
          - io_error
          - job_ended
          - job_not_ended
          - job_not_found
          - lease_lost
          - limit_exceeded
          - link_not_allowed
          - logical_dump
          - method_not_allowed
          - missing_file
          - not_a_cluster
          - not_a_table
          - not_acceptable
          - not_cleanly_stopped
          - not_found
          - path_not_allowed
          - prepared_transactions
          - queue_full
          - recovery_failed
          - recovery_needed
          - server_running
          - slice_incomplete
          - standby
          - store_unavailable
          - table_not_found
          - too_many_interruptions
          - transaction_status_missing
          - unauthenticated
          - unknown_field
          - unknown_option
          - unsafe_path
          - unsupported_format
          - unsupported_version
          - verification_failed
          - wal_reset
          - wal_unavailable
          example: image_not_found
        detail:
          type: string
          description: "The cause, and what to do next"
        file:
          type:
          - string
          - "null"
        relation:
          type:
          - string
          - "null"
        status:
          type: integer
          format: int32
          example: 404
        title:
          type: string
          example: Image not found
        type:
          type: string
          example: urn:coldvac:problem:image_not_found
      required:
      - code
      - detail
      - status
      - title
      - type
    ProgressRow:
      type: object
      properties:
        datid:
          type: integer
          format: int64
        datname:
          type: string
        dead_tuple_bytes:
          type: integer
          format: int64
        delay_time:
          type: number
          format: double
          description: Milliseconds slept in the throttle
        eta_seconds:
          type:
          - number
          - "null"
          format: double
        heap_blks_scanned:
          type: integer
          format: int64
        heap_blks_total:
          type: integer
          format: int64
        heap_blks_vacuumed:
          type: integer
          format: int64
        image:
          type: string
        index_vacuum_count:
          type: integer
          format: int32
        indexes:
          type: array
          items:
            $ref: "#/components/schemas/IndexBlocks"
        indexes_processed:
          type: integer
          format: int32
        indexes_total:
          type: integer
          format: int32
        job_id:
          type: string
        max_dead_tuple_bytes:
          type: integer
          format: int64
        mode:
          type: string
          enum:
          - normal
          - aggressive
          - failsafe
          - full
        num_dead_item_ids:
          type: integer
          format: int64
        percent:
          type: number
          format: double
        phase:
          type: string
          example: scanning heap
        relid:
          type: integer
          format: int64
        relname:
          type: string
        started_by:
          type: string
        workers:
          type: array
          items:
            $ref: "#/components/schemas/WorkerBlocks"
      required:
      - datid
      - datname
      - dead_tuple_bytes
      - delay_time
      - heap_blks_scanned
      - heap_blks_total
      - heap_blks_vacuumed
      - image
      - index_vacuum_count
      - indexes
      - indexes_processed
      - indexes_total
      - job_id
      - max_dead_tuple_bytes
      - mode
      - num_dead_item_ids
      - percent
      - phase
      - relid
      - relname
      - started_by
      - workers
    Relation:
      type: object
      properties:
        allVisiblePages:
          type: integer
          format: int64
          description: relallvisible
        bytes:
          type: integer
          format: int64
          description: Of the main fork
        database:
          type: string
          example: shop
        indexes:
          type: array
          items:
            $ref: "#/components/schemas/RelationIndex"
        kind:
          type: string
          enum:
          - table
          - materialized_view
          - toast
        logged:
          type: boolean
        multiXactAge:
          type: integer
          format: int32
        name:
          type: string
          description: Quoted as a job's `tables` needs it
          example: public.orders
        oid:
          type: integer
          format: int64
        owner:
          type:
          - string
          - "null"
          description: The table that a TOAST table belongs to
        pages:
          type: integer
          format: int64
        totalBytes:
          type: integer
          format: int64
          description: Of the main fork and the indexes
        tuples:
          type:
          - integer
          - "null"
          format: int64
          description: reltuples; absent until the first vacuum or analyze
        xidAge:
          type: integer
          format: int32
      required:
      - allVisiblePages
      - bytes
      - database
      - indexes
      - kind
      - logged
      - multiXactAge
      - name
      - oid
      - pages
      - totalBytes
      - xidAge
    RelationIndex:
      type: object
      properties:
        bytes:
          type: integer
          format: int64
        method:
          type: string
        name:
          type: string
        oid:
          type: integer
          format: int64
        valid:
          type: boolean
      required:
      - bytes
      - method
      - name
      - oid
      - valid
    RelationList:
      type: object
      properties:
        relations:
          type: array
          items:
            $ref: "#/components/schemas/Relation"
        warnings:
          type: array
          description: "What could not be listed, and why"
          items:
            type: string
      required:
      - relations
      - warnings
    RelationResult:
      type: object
      properties:
        bytesFreed:
          type: integer
          format: int64
        database:
          type: string
        deadItemsKept:
          type: integer
          format: int64
        deadItemsRemoved:
          type: integer
          format: int64
        delayMillis:
          type: number
          format: double
        frozenXidAfter:
          type: integer
          format: int64
        frozenXidBefore:
          type: integer
          format: int64
        heapMap:
          $ref: "#/components/schemas/HeapMap"
        indexRounds:
          type: integer
          format: int32
        indexSkipReason:
          type:
          - string
          - "null"
        indexes:
          type: array
          items:
            $ref: "#/components/schemas/IndexResult"
        maxDeadTupleBytes:
          type: integer
          format: int64
        minMultiXactAfter:
          type: integer
          format: int64
        minMultiXactBefore:
          type: integer
          format: int64
        mode:
          type: string
        name:
          type: string
        oid:
          type: integer
          format: int64
        pagesAfter:
          type: integer
          format: int64
        pagesAllFrozen:
          type: integer
          format: int64
        pagesAllVisible:
          type: integer
          format: int64
        pagesBefore:
          type: integer
          format: int64
        pagesChanged:
          type: integer
          format: int64
        pagesScanned:
          type: integer
          format: int64
        phaseMillis:
          type: object
          additionalProperties:
            type: number
            format: double
        removableCutoff:
          type: integer
          format: int64
        shrinkSkipReason:
          type:
          - string
          - "null"
        tuplesFrozen:
          type: integer
          format: int64
        tuplesNotRemovable:
          type: integer
          format: int64
        tuplesRemaining:
          type: integer
          format: int64
        tuplesRemoved:
          type: integer
          format: int64
        unfinished:
          type: boolean
        workersLaunched:
          type: integer
          format: int32
        workersPlanned:
          type: integer
          format: int32
      required:
      - bytesFreed
      - database
      - deadItemsKept
      - deadItemsRemoved
      - delayMillis
      - frozenXidAfter
      - frozenXidBefore
      - heapMap
      - indexRounds
      - indexes
      - maxDeadTupleBytes
      - minMultiXactAfter
      - minMultiXactBefore
      - mode
      - name
      - oid
      - pagesAfter
      - pagesAllFrozen
      - pagesAllVisible
      - pagesBefore
      - pagesChanged
      - pagesScanned
      - phaseMillis
      - removableCutoff
      - tuplesFrozen
      - tuplesNotRemovable
      - tuplesRemaining
      - tuplesRemoved
      - unfinished
      - workersLaunched
      - workersPlanned
    Sample:
      type: object
      properties:
        deadTupleThreshold:
          type: integer
          format: int64
        deadTuples:
          type: integer
          format: int64
        liveTuples:
          type: integer
          format: int64
        pages:
          type: integer
          format: int32
        sampledPages:
          type: integer
          format: int32
      required:
      - deadTupleThreshold
      - deadTuples
      - liveTuples
      - pages
      - sampledPages
    TableFigures:
      type: object
      properties:
        allFrozenPages:
          type: integer
          format: int64
        allVisiblePages:
          type: integer
          format: int64
        database:
          type: string
        deadItems:
          type: integer
          format: int64
        deadTupleCount:
          type: integer
          format: int64
        deadTupleLen:
          type: integer
          format: int64
        deadTuplePercent:
          type: number
          format: double
        deadTuplesHeldBack:
          type: integer
          format: int64
        freePercent:
          type: number
          format: double
        freeSpace:
          type: integer
          format: int64
        indexes:
          type: array
          items:
            $ref: "#/components/schemas/IndexFigures"
        multiXactAge:
          type: integer
          format: int32
        name:
          type: string
        oid:
          type: integer
          format: int64
        pages:
          type: integer
          format: int64
        tableLen:
          type: integer
          format: int64
        tupleCount:
          type: integer
          format: int64
        tupleLen:
          type: integer
          format: int64
        tuplePercent:
          type: number
          format: double
        xidAge:
          type: integer
          format: int32
      required:
      - allFrozenPages
      - allVisiblePages
      - database
      - deadItems
      - deadTupleCount
      - deadTupleLen
      - deadTuplePercent
      - deadTuplesHeldBack
      - freePercent
      - freeSpace
      - indexes
      - multiXactAge
      - name
      - oid
      - pages
      - tableLen
      - tupleCount
      - tupleLen
      - tuplePercent
      - xidAge
    Todo:
      type: object
      properties:
        database:
          type: string
        reason:
          type: string
        relation:
          type: string
        sql:
          type: string
      required:
      - database
      - reason
      - relation
      - sql
    Unlisted:
      type: object
      properties:
        count:
          type: integer
          format: int64
        database:
          type:
          - string
          - "null"
        relation:
          type:
          - string
          - "null"
      required:
      - count
    VacuumSummary:
      type: object
      properties:
        analyze:
          anyOf:
          - $ref: "#/components/schemas/AnalyzeResult"
          - type: "null"
        dryRun:
          type: boolean
        elapsedMillis:
          type: number
          format: double
        io:
          $ref: "#/components/schemas/IoSummary"
        relations:
          type: array
          items:
            $ref: "#/components/schemas/RelationResult"
        todo:
          type: array
          items:
            $ref: "#/components/schemas/Todo"
        type:
          type: string
          enum:
          - vacuum
      required:
      - dryRun
      - elapsedMillis
      - io
      - relations
      - todo
      - type
    VerifyResult:
      type: object
      properties:
        elapsedMillis:
          type: number
          format: double
        findingCount:
          type: integer
          format: int64
        findings:
          type: array
          items:
            $ref: "#/components/schemas/Finding"
        indexes:
          type: integer
          format: int32
        io:
          $ref: "#/components/schemas/IoSummary"
        pages:
          type: integer
          format: int64
        sound:
          type: boolean
        tables:
          type: integer
          format: int32
        type:
          type: string
          enum:
          - verify
        unlisted:
          type: array
          items:
            $ref: "#/components/schemas/Unlisted"
        warnings:
          type: array
          items:
            type: string
      required:
      - elapsedMillis
      - findingCount
      - findings
      - indexes
      - io
      - pages
      - tables
      - type
      - unlisted
      - warnings
    WorkerBlocks:
      type: object
      properties:
        blocks_done:
          type: integer
          format: int64
        relation:
          type: string
        worker:
          type: integer
          format: int32
      required:
      - blocks_done
      - relation
      - worker
  securitySchemes:
    token:
      description: The read token looks; the operate token also changes and downloads.
        A service on loopback may have none.
      scheme: bearer
      type: http
