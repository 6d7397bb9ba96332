// Panel throws away what Python sends to a notebook's view before it is drawn. A change comes in several parts, so
// losing only the first would also garble every later change. This holds the parts until the view is there.

(function holdEarlyMessages() {
  const manager = globalThis.Bokeh?.Panel?.CommManager.prototype;
  if (!manager) return setTimeout(holdEarlyMessages, 10);
  if (manager.holdsEarlyMessages) return;
  manager.holdsEarlyMessages = true;

  const PATIENCE = 60_000; // milliseconds; a view whose output was cleared is never drawn
  const [handle, held] = [manager.msg_handler, new WeakMap()];
  manager.msg_handler = function (message) {
    if (held.has(this)) return held.get(this).push(message);
    const [messages, deadline] = [[message], Date.now() + PATIENCE];
    held.set(this, messages);
    const deliver = () => {
      const drawn = this.ns.plot_index[this.plot_id] ?? Bokeh.index[this.plot_id];
      if (!drawn && Date.now() < deadline) return setTimeout(deliver, 20);
      held.delete(this);
      for (const each of messages) handle.call(this, each);
    };
    deliver();
  };
})();
