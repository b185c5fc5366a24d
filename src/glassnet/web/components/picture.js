export { default } from "/static/js/picture.js";
