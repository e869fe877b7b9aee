# What a router adds to a cluster's notes, in the same form.
parameters:
  cluster: Confines the request to this cluster, whose jobs may then go by their bare numbers.
  to: {description: The cluster that is to take them., required: true}
operations:
  GET /v1/clusters:
    operationId: listClusters
    summary: Lists the members by name.
    gives: {200: [ClusterPage]}
  POST /v1/clusters/{name}/drain:
    operationId: drainCluster
    summary: Sends it no new jobs.
    gives: {200: [Cluster]}
  POST /v1/clusters/{name}/resume:
    operationId: resumeCluster
    summary: Makes it active again, after a drain or a leave.
    gives: {200: [Cluster]}
  POST /v1/clusters/{name}/leave:
    operationId: leaveCluster
    summary: Has routers call it no more. Its jobs go on.
    gives: {200: [Cluster]}
  POST /v1/clusters/{name}/move:
    operationId: moveJobs
    summary: Moves the unfinished jobs of a lost cluster.
    gives: {200: [MovePage]}
  POST /v1/jobs/{id}/move:
    operationId: moveJob
    summary: Moves a job off a lost cluster, with those that must share its home.
    gives: {200: [MovePage]}
  GET /v1/policies:
    operationId: listPolicies
    summary: Lists the policies in force.
    gives: {200: [PolicyPage]}
  PUT /v1/policies:
    operationId: setPolicy
    summary: Sets a policy. A refused one changes nothing.
    parameters: {queue: 'Without it, all queues that have no other policy.'}
    takes: PolicyRequest
    gives: {200: [Policy]}
  DELETE /v1/policies:
    operationId: removePolicy
    summary: Removes a policy.
    parameters: {queue: 'Without it, all queues that have no other policy.'}
descriptions:
  Cluster: {load: As of the last heartbeat., .: A member cluster.}
  Policy: {queue: Null for all queues that have no other., clusters: Empty for all., .: How the jobs of a queue are routed.}
  Move: {moved_to: 'Its new id, or null if it stays.', message: Why it stays., .: What became of one job.}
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
            items: {type: object, required: [cluster, message], properties: {cluster: {type: string}, message: {type: string}}}
        description: What a list or a report gains when it is merged from all clusters.
      Job: {properties: {cluster: {type: string, description: In a list.}}}
      Receipt: {properties: {cluster: {type: string}}}
      PolicyRequest:
        type: object
        required: [policy]
        properties:
          policy: {$ref: '#/components/schemas/RoutingPolicy'}
          clusters:
            oneOf:
              - {type: array, items: {type: string}}
              - {type: object, additionalProperties: {type: integer, minimum: 1, maximum: 1000000}}
