# What a router adds to a cluster's notes, in the same form.
parameters: {cluster: 'Confines the request to this cluster, whose jobs may then go by their bare numbers.'}
operations:
  GET /v1/clusters:
    operationId: listClusters
    summary: Lists the members by name.
    parameters:
      limit:
        schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    responses:
      '200':
        description: Done.
        gives: [ClusterPage]
  POST /v1/clusters/{name}/drain:
    operationId: drainCluster
    summary: Sends it no new jobs.
    responses:
      '200':
        description: Done.
        gives: [Cluster]
  POST /v1/clusters/{name}/resume:
    operationId: resumeCluster
    summary: Makes it active again, after a drain or a leave.
    responses:
      '200':
        description: Done.
        gives: [Cluster]
  POST /v1/clusters/{name}/leave:
    operationId: leaveCluster
    summary: Has routers call it no more. Its jobs go on.
    responses:
      '200':
        description: Done.
        gives: [Cluster]
  POST /v1/clusters/{name}/move:
    operationId: moveJobs
    summary: Moves the unfinished jobs of a lost cluster.
    parameters:
      to: {description: The cluster that is to take them., required: true}
    responses:
      '200':
        description: Done.
        gives: [MovePage]
  POST /v1/jobs/{id}/move:
    operationId: moveJob
    summary: Moves a job off a lost cluster, with those that must share its home.
    parameters:
      to: {description: The cluster that is to take them., required: true}
    responses:
      '200':
        description: Done.
        gives: [MovePage]
  GET /v1/policies:
    operationId: listPolicies
    summary: Lists the policies in force.
    parameters:
      limit:
        schema: {type: integer, minimum: 1, maximum: 10000, default: 1000}
    responses:
      '200':
        description: Done.
        gives: [PolicyPage]
  PUT /v1/policies:
    operationId: setPolicy
    summary: Sets a policy. A refused one changes nothing.
    requestBody:
      required: true
      content:
        application/json:
          schema: {$ref: '#/components/schemas/PolicyRequest'}
    parameters: {queue: 'Without it, all queues that have no other policy.'}
    responses:
      '200':
        description: Done.
        gives: [Policy]
  DELETE /v1/policies:
    operationId: removePolicy
    summary: Removes a policy.
    parameters: {queue: 'Without it, all queues that have no other policy.'}
    responses:
      '204': {description: Done.}
descriptions:
  Cluster: {load: As of the last heartbeat.}
  Policy: {queue: Null for all queues that have no other., clusters: Empty for all.}
  Move: {moved_to: 'Its new id, or null if it stays.', message: Why it stays.}
document:
  components:
    schemas:
      Merged:
        type: object
        required: [partial, missing]
        properties:
          partial: {type: boolean, description: Whether any cluster is missing.}
          missing:
            type: array
            items:
              type: object
              required: [cluster, message]
              properties:
                cluster: {type: string}
                message: {type: string}
        description: What a list or a report gains when it is merged from all clusters.
      Job:
        properties:
          cluster: {type: string, description: In a list.}
      Receipt:
        properties:
          cluster: {type: string}
      PolicyRequest:
        type: object
        required: [policy]
        properties:
          policy: {$ref: '#/components/schemas/RoutingPolicy'}
          clusters:
            oneOf:
            - type: array
              items: {type: string}
            - type: object
              additionalProperties: {type: integer, minimum: 1, maximum: 1000000}
