<VM> <!-- error: compile -->
  <START/>
  <QUIT/>
</VM>
