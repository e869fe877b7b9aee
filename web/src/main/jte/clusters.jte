@import dev.candor.model.api.ClusterState
@import dev.candor.model.api.ClusterView
@import dev.candor.model.api.LoadView
@import dev.candor.model.api.PolicyView
@import dev.candor.web.clusters.ClustersPage
@import dev.candor.web.draw.Meter
@import dev.candor.web.jobs.JobList
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.util.Objects
@param Visit visit
@param ClustersPage page
@template.parts.layout(visit = visit, title = "Clusters", section = "Clusters", body = @`
<header class="heading"><h1>Clusters</h1></header>
@if(page.clusters().items().isEmpty())
  <section class="card start">
    <h2>Add a first cluster</h2>
    <p>Start its server with this federation's database and a name:</p>
    <pre><code>candor server --federation postgresql://candor@db:5432/federation --cluster east</code></pre>
  </section>
@endif
<div class="columns">
  @for(ClusterView cluster : page.clusters().items())
    !{LoadView load = cluster.load(); Link own = Link.to("/").with("cluster", cluster.name()); boolean active = cluster.state() == ClusterState.ACTIVE;}
    <section id="cluster-${cluster.name()}" class="card member">
      <h2>${cluster.name()} @template.parts.tag(Badge.of(cluster.state())) <a href="${own.toString()}">Overview</a></h2>
      <p class="list">
        <a href="${own.at("/nodes").toString()}">${Text.count(load.nodes(), "node")}</a>
        <a href="${own.at("/jobs").with("state", "running").toString()}">${Text.number(load.runningJobs())} running</a>
        <a href="${own.at("/jobs").with("state", JobList.LIVE).toString()}">${Text.number(load.waitingJobs())} waiting</a>
      </p>
      @template.parts.meters(Meter.of(load.used(), load.capacity(), 4))
      <footer>
        <small>${cluster.address()}, last heard from @template.parts.time(cluster.heardAt())</small>
        @if(visit.caller().isAdmin() && cluster.state() != ClusterState.LOST)
          @template.parts.form(visit = visit, action = active ? "/clusters/drain" : "/clusters/resume", meaning = cluster.name(), body = @`<button name="name" value="${cluster.name()}">${active ? "Drain" : "Resume"}</button>`)
        @endif
      </footer>
    </section>
  @endfor
</div>
@template.parts.pager(visit, page.clusters().next())
<section class="card">
  <h2>Where jobs go</h2>
  <table>
    <thead><tr><th>Queue</th><th>Policy</th><th>Clusters</th></tr></thead>
    @for(PolicyView policy : page.policies())
      <tr><td>${Objects.toString(policy.queue(), page.policies().size() == 1 ? "all" : "all others")}</td><td><code>${policy.policy().code()}</code></td><td data-label="to">${ClustersPage.shares(policy)}</td></tr>
    @endfor
  </table>
</section>
`)
