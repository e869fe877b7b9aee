@param boolean anyNode
<section class="card start">
  <h2>Submit a first job</h2>
  <p>There is no job here yet. In a terminal, try this, and watch the page follow:</p>
  <pre><code>candor submit --count 100 --time-limit 5m -- sleep 10</code></pre>
  @if(!anyNode)
    <p>There is no node either, so it will wait until one joins. On a machine that is to run tasks:</p>
    <pre><code>candor agent</code></pre>
  @endif
  <p class="soft">On another machine, or with another data folder, set <code>CANDOR_SERVER</code> to this address and <code>CANDOR_TOKEN</code> to your token first.</p>
</section>
