<?xml version="1.0"?>
<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>web, lab,ops</value></property>
  <property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value> </value></property>
  <property><name>yarn.scheduler.capacity.root.acl_administer_queue</name><value>rené</value></property>
  <property><name>yarn.scheduler.capacity.root.web.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.web.maximum-capacity</name><value>80</value></property>
  <property><name>yarn.scheduler.capacity.root.web.user-limit-factor</name><value>-1</value></property>
  <property><name>yarn.scheduler.capacity.root.web.acl_submit_applications</name><value>*</value></property>
  <property><name>yarn.scheduler.capacity.root.web.maximum-am-resource-percent</name><value>0.2</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.maximum-capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.queues</name><value>vision,speech</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.acl_submit_applications</name><value>ann,bob staff</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.disable_preemption</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.vision.capacity</name><value>75</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.vision.user-limit-factor</name><value>1.5</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.vision.minimum-user-limit-percent</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.vision.disable_preemption</name><value>false</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.speech.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.speech.max-parallel-apps</name><value>3</value></property>
  <property><name>yarn.scheduler.capacity.root.lab.speech.maximum-application-lifetime</name><value>7200</value></property>
  <property><name>yarn.scheduler.capacity.root.ops.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.ops.state</name><value>STOPPED</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:ann:vision,g:staff:speech,u:%user:web</value></property>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
</configuration>
