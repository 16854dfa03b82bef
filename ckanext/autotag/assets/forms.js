// A form is sent once, so that a second key press does not answer a question that has not been seen yet.
(function () {
  "use strict";
  let sent = false;
  document.addEventListener("submit", function (event) {
    if (!event.target.closest(".autotag")) return;
    if (sent) event.preventDefault();
    sent = true;
    // The user may stop the request and try again.
    setTimeout(function () { sent = false; }, 3000);
  });
  // A page that the browser kept for Back shows verdicts and questions as they were.
  window.addEventListener("pageshow", function (event) {
    if (event.persisted) location.reload();
  });
})();

// Lets a bare key do what its access key does, which browsers offer only with modifiers.
ckan.module("autotag-keys", function () {
  "use strict";

  return {
    initialize: function () {
      const root = this.el[0];
      document.addEventListener("keydown", function (event) {
        if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
        if (event.target.matches("select") && event.key === "Enter" && root.contains(event.target)) {
          event.preventDefault();
          event.target.form.requestSubmit();
        }
        if (event.target.matches("input, select, textarea")) return;
        const control = Array.from(root.querySelectorAll("[accesskey]")).find(function (each) {
          return each.accessKey === event.key.toLowerCase();
        });
        if (!control) return;
        event.preventDefault();
        if (control.matches("select")) control.focus();
        else control.click();
      });
    },
  };
});
